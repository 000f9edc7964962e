"""Makes meshes and times `epipole render`, for the benchmarks that are written in Python."""

import json
import pathlib
import statistics
import subprocess

import numpy as np

BUNNY = "/usr/share/glmark2/models/bunny.obj"
TURNS = 5


def write_torus(path: pathlib.Path, around: int, across: int) -> None:
    """As binary PLY, with 2 * around * across triangles, leaning towards the viewer."""
    i, j = (grid.ravel() for grid in np.mgrid[:around, :across])
    u, v = 2 * np.pi * i / around, 2 * np.pi * j / across
    reach = 0.5 + 0.2 * np.cos(v)
    lean = np.array([[1, 0, 0], [0, np.cos(1), np.sin(1)], [0, -np.sin(1), np.cos(1)]])
    points = np.column_stack([reach * np.cos(u), 0.2 * np.sin(v), reach * np.sin(u)]) @ lean
    a, b, c, d = (
        (i + di) % around * across + (j + dj) % across
        for di, dj in ((0, 0), (0, 1), (1, 1), (1, 0))
    )
    faces = np.zeros(2 * len(i), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    faces["corners"] = np.column_stack([a, b, c, a, c, d]).reshape(-1, 3)
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + points.astype("<f4").tobytes() + faces.tobytes())


def time_epipole(program: str, *words: str) -> tuple[float, float]:
    """Milliseconds a frame on a turntable, with no cues or anti-aliasing, and the peak in MB."""
    plain = f"--aa 1 --cues none --no-reuse --turntable --frames {2 * TURNS + 1} -o none --json"
    # GNU time starts it from a small process, as a child's peak starts from its parent's.
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", program, "render", *words, *plain.split()],
        capture_output=True,
        check=True,
    )
    kilobytes = int(done.stderr.split()[-1])
    return statistics.median(json.loads(done.stdout)["frame_ms"][1:]), kilobytes * 1024 / 1e6
