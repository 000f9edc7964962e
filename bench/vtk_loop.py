"""Times Epipole beside one VTK render for each view. Needs python3-vtk9 and time.

Usage: xvfb-run python3 bench/vtk_loop.py build/bin/epipole FOLDER
FOLDER holds ThreeGraces.ply and FlightHelmet/.
"""

import pathlib
import statistics
import sys
import tempfile
import time
from typing import Any

import vtk
from workloads import BUNNY, TURNS, time_epipole, write_torus


def add_model(window: Any, path: str) -> None:
    if path.endswith(".gltf"):
        importer = vtk.vtkGLTFImporter()
        importer.SetFileName(path)
        importer.SetRenderWindow(window)
        importer.Update()
        return
    reader = vtk.vtkOBJReader() if path.endswith(".obj") else vtk.vtkPLYReader()
    reader.SetFileName(path)
    normals = vtk.vtkPolyDataNormals()
    normals.SetInputConnection(reader.GetOutputPort())
    normals.SplittingOff()
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputConnection(normals.GetOutputPort())
    actor = vtk.vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().BackfaceCullingOn()
    window.GetRenderers().GetFirstRenderer().AddActor(actor)


def time_vtk(path: str, is_z_up: bool, views: int, size: tuple[int, int]) -> float:
    """Milliseconds for all views, with VTK's own headlight, and nothing read back."""
    renderer = vtk.vtkRenderer()
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(*size)
    window.AddRenderer(renderer)
    add_model(window, path)
    camera = renderer.GetActiveCamera()
    if is_z_up:
        camera.SetPosition(0, -1, 0)
        camera.SetViewUp(0, 0, 1)
    renderer.ResetCamera()
    window.Render()
    times = []
    for _ in range(TURNS if views < 100 else 1):
        start = time.perf_counter()
        for _ in range(views):
            camera.Azimuth(360 / TURNS / views)
            window.Render()
        window.WaitForCompletion()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main(program: str, models: str) -> None:
    quilt = ("--display lkg-portrait", 48, (420, 560))
    field = ("--display grid --grid 80x16 --size 56x56", 1280, (56, 56))
    print("| Workload | Epipole | VTK | Times faster |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        torus = pathlib.Path(folder, "torus.ply")
        write_torus(torus, 43, 17)
        for name, path, (options, views, size) in (
            ("bunny-1080p", BUNNY, ("", 1, (1920, 1080))),
            ("bunny-quilt", BUNNY, quilt),
            ("graces-quilt", f"{models}/ThreeGraces.ply", quilt),
            ("helmet-quilt", f"{models}/FlightHelmet/FlightHelmet.gltf", quilt),
            ("torus-80x16", str(torus), field),
            ("bunny-80x16", BUNNY, field),
            ("bunny-hogels", BUNNY, ("--display hogel", 1024, (160, 160))),
        ):
            is_z_up = name == "graces-quilt"
            ours, _ = time_epipole(program, path, "--up", "z" if is_z_up else "y", *options.split())
            theirs = time_vtk(path, is_z_up, views, size)
            print(f"| {name} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
