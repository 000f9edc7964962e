"""No command replaces a user's file by a name that the user did not type, or an input by any."""

import os
import pathlib
import shutil
import signal
import subprocess
import time

import pytest
from PIL import Image, PngImagePlugin

SMALL = ("--size", "32x24", "--cues", "none")
SPIN = ("--turntable", "--frames", 3)


@pytest.fixture(autouse=True)
def inputs(in_a_folder, root):
    shutil.copy(root / "tests/samples/pyramid.obj", "cup.obj")
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\n"
    pathlib.Path("room.hdr").write_bytes(header + b"\x80\x80\x80\x81" * 32)
    Image.new("RGB", (96, 96), "grey").save("photo.png")
    Image.new("RGB", (40, 30), "red").save("cat_qs4x3a1.png")


def contents():
    return {str(path): path.read_bytes() for path in pathlib.Path().rglob("*")
            if path.is_file() and path.parts[0] != "cache"}


def render(*words):
    return ("render", "cup.obj", *SMALL, *words)


@pytest.mark.parametrize("name, words, status", [
    ("cup.png", render(), 0),
    ("cup.jpg", render("-o", ".jpg"), 0),
    ("cup.gif", render("--display", "wiggle"), 0),
    *[(f"cup.{kind}", render(*SPIN, "-o", f".{kind}"), 0)
      for kind in ("mp4", "mov", "mkv", "webm")],
    ("cup_0002.png", render(*SPIN), 0),
    ("cup_view01.png", render("--display", "views"), 0),
    ("cup.json", render("--display", "volume", "--set", "slices=2"), 0),
    ("cat.png", ("repack", "cat_qs4x3a1.png", "--size", "8x8"), 0),
    ("room.png", ("ar", "lights", "room.hdr", "-n", 2, "-o", "room.json"), 0),
    ("room_lights.json", ("ar", "lights", "room.hdr", "-n", 2), 0),
    ("photo_ar.png", ("ar", "composite", "cup.obj", "--footage", "photo.png", "--pose", "0.4,35",
                      "--shadows", "none"), 0),
    ("f2.jpg", render(*SPIN, "-o", "f%d.jpg"), 1),
    ("a_view01.png", render("--display", "views", "-o", "a.png"), 1),
    ("a.json", render("--display", "volume", "--set", "slices=2", "-o", "a.png"), 1),
    ("marker.pdf", ("ar", "marker"), 1),
    ("merged.hdr", ("ar", "merge", "room.hdr", "--probe", "fisheye"), 1),
    ("pitch-test.png", ("pitch-test", "--dpi", 150), 1),
])
def test_a_derived_name_keeps_a_users_file_and_replaces_its_own(epipole, name, words, status):
    pathlib.Path(name).write_text("the user's")
    before = contents()
    assert epipole(*words).returncode == status
    after = contents()
    assert after.items() >= before.items()
    assert (after == before) == (status == 1)
    assert epipole(*words).returncode == status
    assert contents().keys() == after.keys()

    assert epipole(*words, "--force").returncode == 0
    own = pathlib.Path(name).read_bytes()
    assert own != b"the user's"
    os.utime(name, (0, 0))
    assert epipole(*words).returncode == 0
    assert os.stat(name).st_mtime > 0

    # Once its user has changed it, it is theirs.
    edited = own.replace(b"IDAT", b"iDAT") if name.endswith(".png") else own[:9] + b" " + own[9:]
    pathlib.Path(name).write_bytes(edited)
    assert epipole(*words).returncode == status
    assert pathlib.Path(name).read_bytes() == edited


@pytest.mark.parametrize("name, command", [
    ("camera.yml", "ar calibrate photo.png"),
    ("noise.json", "ar noise photo.png"),
])
def test_a_measurement_is_refused_before_any_work(epipole, name, command):
    pathlib.Path(name).write_text("the user's")
    assert "--force" in epipole(*command.split()).stderr
    assert "--force" not in epipole(*command.split(), "-o", name).stderr


def test_an_editor_that_keeps_our_name_still_makes_the_file_its_users(epipole):
    epipole(*render())
    info = PngImagePlugin.PngInfo()
    info.add_text("Software", "Epipole")
    Image.open("cup.png").rotate(180).save("cup.png", pnginfo=info)
    assert "cup_render.png" in epipole(*render()).stderr


@pytest.mark.parametrize("kind", ["mp4", "mov", "mkv", "webm", "gif", "jpg"])
def test_a_sealed_file_decodes_without_complaint(epipole, kind):
    epipole(*render(*(() if kind == "jpg" else SPIN), "-o", "a." + kind))
    done = subprocess.run(f"ffmpeg -v warning -i a.{kind} -f null -".split(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def make_textured_model():
    pathlib.Path("m.obj").write_text(
        "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    pathlib.Path("m.mtl").write_text(
        "newmtl a\nmap_Kd Skin.JPG\nmap_Ka ambient.png\nnewmtl unused\nmap_Kd m.png\n")
    for name in ("skin.jpg", "ambient.png"):
        Image.new("RGB", (2, 2), "red").save(name)


def test_what_an_input_refers_to_is_never_replaced(epipole):
    make_textured_model()
    epipole(*render("-o", "m.png"))
    os.symlink("skin.jpg", "link.jpg")
    os.link("ambient.png", "twin.png")
    before = contents()
    for name in ("skin.jpg", "./ambient.png", "m.png", "link.jpg", "twin.png"):
        for command in ("render", "ar composite --footage photo.png --pose 1,35 --json"):
            done = epipole(*command.split(), "m.obj", "-o", name, "--force")
            assert "both an input and the output" in done.stderr
    assert contents() == before
    assert "m_render.png" in epipole("render", "m.obj", *SMALL, "--force").stderr


def test_a_picture_does_not_become_a_missing_texture(epipole):
    make_textured_model()
    pathlib.Path("m.mtl").write_text("newmtl a\nmap_Kd C:\\art\\m.png\n")
    assert "wrote m_render.png" in epipole("render", "m.obj", *SMALL).stderr


def test_a_view_of_a_folder_is_an_input(epipole):
    os.mkdir("views")
    epipole(*render("--display", "views", "-o", "views/a.png"))
    assert epipole("repack", "views", "-o", "views/a_view03.png").returncode == 2


def test_a_percent_sign_in_a_word_is_text(epipole):
    for name in ("100%done.png", "50%.png", "a%20dog.png"):
        assert epipole(*render("-o", name)).stderr.splitlines()[-1] == f"wrote {name}"
    assert "100%done_2.png" in epipole(*render(*SPIN, "-o", "100%done_%d.png")).stderr


@pytest.mark.parametrize("name, words", [("a.png", ()), ("a.mp4", SPIN)])
def test_an_output_keeps_its_mode_and_its_link(epipole, name, words):
    target = pathlib.Path("real" + name)
    target.touch(0o600)
    os.symlink(target, name)
    assert epipole(*render(*words, "-o", name)).returncode == 0
    assert os.path.islink(name) and target.stat().st_size > 0
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_folder_that_cannot_be_written_is_named_before_the_model_is_read(epipole):
    assert "/proc/a.png: cannot write" in epipole("render", "no.obj", "-o", "/proc/a.png").stderr


def test_a_kill_leaves_no_hidden_file(epipole):
    words = ["render", "cup.obj", "--turntable", "--frames", "9999", "-o", "a.mp4"]
    with subprocess.Popen([os.environ["EPIPOLE"], *words]) as job:
        while job.poll() is None and not os.path.exists("a.mp4.parts/000001.png"):
            time.sleep(0.01)
        job.send_signal(signal.SIGKILL)
    assert job.returncode == -signal.SIGKILL
    assert not list(pathlib.Path().rglob(".*"))

    # A file system with no unnamed files does get them, and the next job clears them away.
    for name in (".epipole-0123abcd.part", ".epipole-notes.part"):
        pathlib.Path(name).touch()
        os.utime(name, (0, 0))
    epipole(*render())
    assert [path.name for path in pathlib.Path().glob(".*")] == [".epipole-notes.part"]
