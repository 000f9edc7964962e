"""Files as the first version of each format stored them. They must never be made anew."""

import json
import pathlib
import shutil
import subprocess

import pytest
from PIL import Image

RENDER = "render demo:shapes -o a.png "


def test_a_display_file(epipole, root):
    for name, size in {"display-1": (384, 162), "display-print-1": (600, 300)}.items():
        epipole(*RENDER.split(), "--display", root / f"tests/samples/{name}.json")
        assert Image.open("a.png").size == size


def test_a_method_table(epipole, root):
    table = root / "tests/samples/methods-1.json"
    plain = epipole("advise", "demo:shapes", "--json")
    changed = epipole("advise", "demo:shapes", "--json", "--method-table", table)
    assert json.loads(changed.stdout) != json.loads(plain.stdout)


def test_a_protocol(epipole, root):
    epipole("study", "simulate", root / "tests/samples/protocol-1.json", "--participants", 2,
            "-o", "a.csv")
    rows = pathlib.Path("a.csv").read_text().splitlines()
    assert sum("random in budget" in row for row in rows) >= 2 * 4


def test_pieces_of_a_video(epipole, root):
    shutil.copytree(root / "tests/samples/pieces-1.mkv.parts", "a.mkv.parts")
    assert epipole("join", "a.mkv").returncode == 0
    probe = "ffprobe -v error -count_frames -show_entries stream=width,nb_read_frames -of csv a.mkv"
    assert subprocess.check_output(probe.split(), text=True).strip() == "stream,16,2"


def test_noise(epipole, root):
    Image.new("RGB", (96, 96), "grey").save("photo.png")

    def composite(noise):
        done = epipole("ar", "composite", "demo:shapes", "--footage", "photo.png", "--noise", noise,
                       "--pose", "0.4,35", "--shadows", "none", "-o", "a.png")
        assert done.returncode == 0, done.stderr
        return Image.open("a.png").tobytes()

    assert composite(root / "tests/samples/noise-1.json") != composite("none")


def shape_of(value):
    if isinstance(value, dict):
        return {key: shape_of(part) for key, part in value.items()}
    return [shape_of(value[0])] if isinstance(value, list) else type(value)


@pytest.mark.parametrize("name, command", [
    ("lights", "ar lights a.hdr --lights 2 -o a.json"),
    ("volume", RENDER + "--display volume --size 8x8 --set slices=2"),
])
def test_what_other_programs_read_keeps_its_fields(epipole, root, name, command):
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"
    pathlib.Path("a.hdr").write_bytes(header + b"\x80\x80\x80\x81" * 8)
    done = epipole(*command.split())
    assert done.returncode == 0, done.stderr
    stored = json.loads((root / f"tests/samples/{name}-1.json").read_text())
    assert shape_of(json.loads(pathlib.Path("a.json").read_text())) == shape_of(stored)


@pytest.mark.parametrize("name, command", [
    ("display", RENDER + "--display"),
    ("methods", RENDER + "--method-table"),
    ("protocol", "study simulate"),
])
def test_a_later_version_is_named(epipole, root, name, command):
    text = (root / f"tests/samples/{name}-1.json").read_text()
    pathlib.Path("later.json").write_text(text.replace('"version": 1', '"version": 2'))
    assert "later release" in epipole(*command.split(), "later.json").stderr
