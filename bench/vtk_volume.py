"""Prints the milliseconds that VTK's fixed-point ray caster takes for 48 views of a volume.

Usage: xvfb-run python3 bench/vtk_volume.py FILE.mhd JSON
The JSON has the camera and the transfer function that Epipole used. Needs python3-vtk9.
"""

import json
import sys
import time

import vtk


def main(path: str, text: str) -> None:
    given = json.loads(text)
    reader = vtk.vtkMetaImageReader()
    reader.SetFileName(path)
    mapper = vtk.vtkFixedPointVolumeRayCastMapper()
    mapper.SetInputConnection(reader.GetOutputPort())
    mapper.AutoAdjustSampleDistancesOff()
    mapper.SetSampleDistance(given["step"])
    mapper.SetImageSampleDistance(1)
    colours, opacities = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, red, green, blue, opacity in given["transfer"]:
        colours.AddRGBPoint(value, red, green, blue)
        opacities.AddPoint(value, opacity)
    volume = vtk.vtkVolume()
    volume.SetMapper(mapper)
    look = volume.GetProperty()
    look.SetColor(colours)
    look.SetScalarOpacity(opacities)
    look.SetInterpolationTypeToLinear()
    look.ShadeOn()
    renderer = vtk.vtkRenderer()
    renderer.AddVolume(volume)
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(420, 560)
    window.AddRenderer(renderer)
    camera = renderer.GetActiveCamera()
    camera.SetPosition(*given["position"])
    camera.SetFocalPoint(*given["target"])
    camera.SetViewUp(*given["up"])
    camera.SetViewAngle(given["angle"])
    camera.Azimuth(-20)
    renderer.ResetCameraClippingRange()
    window.Render()
    seconds = 0.0
    for _ in range(48):
        camera.Azimuth(40 / 48)
        renderer.ResetCameraClippingRange()
        start = time.perf_counter()
        window.Render()
        seconds += time.perf_counter() - start
    print(1000 * seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
