"""Linear colour and depth, as ffmpeg and a reading of the file's own bytes see them."""

import json
import pathlib
import struct
import subprocess
import zlib

import numpy as np
import pytest

CAMERA = ("--camera-position", "0,0,5", "--camera-focal-point", "0,0,0", "--cues", "none")


@pytest.fixture(autouse=True)
def bright_square(in_a_folder):
    pathlib.Path("a.mtl").write_text("newmtl a\nKd 0 0 0\nKs 0 0 0\nKa 0 0 0\nKe 1 1 0\n")
    pathlib.Path("a.obj").write_text(
        "mtllib a.mtl\nusemtl a\nv -.5 -.5 1\nv .5 -.5 1\nv .5 .5 1\nv -.5 .5 1\nf 1 2 3 4\n"
    )


def colours_of(name, width, height):
    words = ["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-"]
    data = subprocess.run(words, capture_output=True, check=True).stdout
    return np.frombuffer(data, np.float32).reshape(4, height, width)[[2, 0, 1, 3]]


def depths_of(name, width):
    """The Z channel of a picture of 16 rows, by OpenEXR's description of its ZIP compression."""
    data, at = pathlib.Path(name).read_bytes(), 8
    while data[at]:
        at = data.index(0, data.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<i", data, at)[0]
    size = struct.unpack_from("<i", data, at + 13)[0]
    deltas = np.frombuffer(zlib.decompress(data[at + 17:at + 17 + size]), np.uint8)
    split = (np.cumsum(deltas.astype(int) - 128) + 128).astype(np.uint8)
    rows = split.reshape(2, -1).T.reshape(16, -1)
    return rows[:, 8 * width:].copy().view(np.float32)


@pytest.mark.parametrize("renderer", ["cpu", "gpu"])
def test_it_holds_radiance_and_metres(epipole, renderer):
    done = epipole("render", "a.obj", *CAMERA, "--size", "16x16", "--light-intensity", 12,
                   "--background", "transparent", "--renderer", renderer, "-o", "a.exr")
    assert done.returncode == 0, done.stderr
    colours, depths = colours_of("a.exr", 16, 16), depths_of("a.exr", 16)
    assert list(colours[:, 8, 8]) == [12, 12, 0, 1] and not colours[:, 0, 0].any()
    assert depths[8, 8] == pytest.approx(4, abs=1e-3) and depths[0, 0] == np.inf


def test_a_quilt_and_a_region_of_it_agree(epipole):
    quilt = ("render", "demo:shapes", "--display", "quilt", "--grid", "3x2", "--size", "32x24")
    epipole(*quilt, "-o", "all.exr")
    epipole(*quilt, "--region", "40x20+20+10", "-o", "part.exr")
    whole = colours_of("all.exr", 96, 48)
    assert whole[0].std() > 0.01
    assert np.array_equal(colours_of("part.exr", 40, 20), whole[:, 10:30, 20:60])


def test_frames_are_resumed_and_a_users_file_is_kept(epipole):
    job = ("render", "a.obj", "--size", "8x8", "--turntable", "--frames", 3, "-o", "f%d.exr")
    epipole(*job)
    pathlib.Path("f1.exr").unlink()
    assert json.loads(epipole(*job, "--resume", "--json").stdout)["skipped"] == 2
    pathlib.Path("f1.exr").write_bytes(pathlib.Path("f1.exr").read_bytes()[:-16])
    assert "f1.exr is there already" in epipole(*job).stderr


def test_a_display_that_mixes_views_is_refused(epipole):
    done = epipole("render", "a.obj", "--display", "anaglyph", "-o", "a.exr")
    assert done.returncode == 2 and "EXR holds whole views" in done.stderr
