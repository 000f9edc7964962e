"""Draws the curves of time and memory over views and triangles. Needs python3-matplotlib and time.

Usage: python3 bench/scaling.py build/bin/epipole docs/images/scaling.png
"""

import pathlib
import sys
import tempfile

from matplotlib.figure import Figure
from workloads import BUNNY, time_epipole, write_torus

Curve = dict[int, tuple[float, float]]


def over_views(program: str) -> Curve:
    """The bunny at 128x128, in rows of at most 64 views."""
    curve = {}
    for views in (1, 4, 16, 64, 256, 1024, 4096):
        grid = f"{min(views, 64)}x{max(views // 64, 1)}"
        curve[views] = time_epipole(
            program, BUNNY, "--display", "grid", "--grid", grid, "--size", "128x128"
        )
    return curve


def over_triangles(program: str) -> Curve:
    """A torus on a Portrait's quilt."""
    curve = {}
    with tempfile.TemporaryDirectory() as folder:
        torus = pathlib.Path(folder, "torus.ply")
        for wanted in (1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7):
            across = int((wanted / 5) ** 0.5)
            around = int(wanted / 2 / across)
            write_torus(torus, around, across)
            curve[2 * around * across] = time_epipole(
                program, str(torus), "--display", "lkg-portrait"
            )
    return curve


def main(program: str, picture: str) -> None:
    curves = {
        "Views of the bunny, 128x128 each": over_views(program),
        "Triangles of a torus, Portrait quilt": over_triangles(program),
    }
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    columns = figure.subplots(2, 2, sharex="col").T
    for (name, curve), column in zip(curves.items(), columns):
        print(name, *(f"{x}: {ms:.1f} ms, {mb:.0f} MB" for x, (ms, mb) in curve.items()), sep="\n")
        measures = zip(("Milliseconds a frame", "Peak memory, MB"), zip(*curve.values()))
        for axes, (label, values) in zip(column, measures):
            axes.loglog(list(curve), values, "o-")
            for point in zip(curve, values):
                text = f"{point[1]:.{0 if point[1] >= 10 else 1}f}"
                axes.annotate(text, point, (0, 6), textcoords="offset points", ha="center")
            axes.set_ylabel(label)
            axes.margins(0.06, 0.15)
            axes.grid(alpha=0.3)
        column[1].set_xlabel(name)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
