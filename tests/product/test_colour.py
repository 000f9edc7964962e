"""Pictures and videos mean the same colours to Epipole as to Pillow and ffmpeg."""

import json
import pathlib
import struct
import subprocess

import pytest
from PIL import Image, ImageCms

COMPOSITE = ("ar", "composite", "demo:shapes", "--pose", "0.4,35", "--size", "3cm", "--shadows",
             "none", "--noise", "none")
SPIN = ("render", "demo:shapes", "--cues", "none", "--turntable", "--frames", 2)
# Display P3's numbers for sRGB's (231, 29, 32), by the two spaces' primaries.
P3_RED = (212, 55, 46)


def ffmpeg(line):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *line.split()], check=True)


def streams_of(name):
    line = f"ffprobe -v error -of json -show_streams {name}"
    return json.loads(subprocess.check_output(line.split()))["streams"]


def is_near(pixel, expected, steps=4):
    return max(abs(a - b) for a, b in zip(pixel, expected)) <= steps


def p3_profile():
    """Little CMS's sRGB profile, with Display P3's colorants as Apple's profile states them."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in {b"rXYZ": (0.51512, 0.2412, -0.00105), b"gXYZ": (0.29198, 0.69225, 0.04189),
                     b"bXYZ": (0.1571, 0.06657, 0.78407)}.items():
        offset, = struct.unpack_from(">I", data, data.index(tag) + 4)
        struct.pack_into(">3i", data, offset + 8, *(round(65536 * part) for part in xyz))
    return bytes(data)


def drawn_with(epipole, texture):
    pathlib.Path("m.obj").write_text(
        "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
        "vt 0 1\nf 1/1 2/2 3/3 4/4\n")
    pathlib.Path("m.mtl").write_text(f"newmtl a\nmap_Kd {texture}\n")
    done = epipole("render", "m.obj", "--size", "32x32", "--cues", "none", "-o", "out.png")
    assert done.stderr == "wrote out.png\n"
    return [Image.open("out.png").getpixel((16, y)) for y in (8, 24)]


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif"])
def test_a_profile_is_heeded_in_footage_and_in_a_texture(epipole, kind):
    name = "a." + kind
    Image.new("RGB", (96, 96), P3_RED).save(
        name, icc_profile=p3_profile(), **({} if kind == "tif" else {"quality": 100}))
    epipole(*COMPOSITE, "--footage", name, "-o", "out.png")
    assert is_near(Image.open("out.png").getpixel((2, 2)), (231, 29, 32))
    Image.new("RGB", (4, 4), (231, 29, 32)).save("plain.png")
    assert is_near(drawn_with(epipole, name)[0], drawn_with(epipole, "plain.png")[0], 6)


@pytest.mark.parametrize("name, options", [
    ("a.tif", "-pix_fmt rgb24 -compression_algo lzw"),
    ("a.tif", "-pix_fmt rgb48le"),
    ("a.exr", "-vf zscale=tin=iec61966-2-1:t=linear,format=gbrpf32le"),
])
def test_tiff_and_exr_textures_equal_a_png(epipole, name, options):
    picture = Image.new("RGB", (16, 16), (200, 120, 40))
    picture.paste((30, 60, 220), (0, 8, 16, 16))
    picture.save("plain.png")
    ffmpeg(f"-i plain.png {options} {name}")
    for expected, pixel in zip(drawn_with(epipole, "plain.png"), drawn_with(epipole, name)):
        assert is_near(pixel, expected, 2)
    data = pathlib.Path(name).read_bytes()
    for size in range(4, len(data) // 2, len(data) // 9):
        pathlib.Path(name).write_bytes(data[:size])
        assert "is left out" in epipole("render", "m.obj", "--size", "8x8", "-o", "none").stderr


@pytest.mark.parametrize("kind", ["jpg", "png", "webp"])
def test_a_photo_is_turned_upright(epipole, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (96, 64), "grey").save("a." + kind, exif=exif.tobytes())
    epipole(*COMPOSITE, "--footage", "a." + kind, "-o", "out.png")
    assert Image.open("out.png").size == (64, 96)


@pytest.mark.parametrize(
    "name, cause", [("a.heic", "damaged"), ("renamed.jpg", "damaged"), ("no-extension", ".heic")]
)
def test_a_bad_heic_is_refused_with_its_cause(epipole, name, cause):
    pathlib.Path(name).write_bytes(b"\0\0\0\x18ftypheic" + bytes(99))
    assert cause in epipole(*COMPOSITE, "--footage", name).stderr


@pytest.mark.parametrize("primaries, matrix", [("bt2020", "bt2020nc"), ("smpte432", "bt709")])
def test_a_videos_primaries_are_heeded(epipole, primaries, matrix):
    Image.new("RGB", (96, 96), (220, 60, 50)).save("a.png")
    ffmpeg(f"-i a.png -vf zscale=pin=bt709:tin=bt709:p={primaries}:t=bt709:m={matrix},"
           f"format=yuv444p -color_primaries {primaries} -color_trc bt709 -colorspace {matrix} "
           "-c:v ffv1 a.mkv")
    epipole(*COMPOSITE, "--footage", "a.mkv", "--frames", 1, "-o", "out.png")
    assert is_near(Image.open("out.png").getpixel((2, 2)), (220, 60, 50))


def test_interlaced_footage_loses_its_combing(epipole):
    ffmpeg("-f lavfi -i color=black:96x96:50:0.4,geq=lum=if(mod(N\\,2)\\,220\\,30):cb=128:cr=128 "
           "-vf interlace=lowpass=off -flags +ildct+ilme -q:v 1 a.ts")
    epipole(*COMPOSITE, "--footage", "a.ts", "-o", "f%d.png")
    frame = Image.open("f0.png")
    assert is_near(frame.getpixel((4, 10)), frame.getpixel((4, 11)), 20)


@pytest.mark.parametrize("words, codec", [
    (("--size", "4096x16"), "h264"),
    (("--size", "4098x64"), "hevc"),
    (("--display", "lkg-hld", "--size", "64x64"), "hevc"),
    (("--display", "interleaved", "--size", "4098x64"), "hevc"),
])
def test_a_large_video_is_hevc(epipole, words, codec):
    assert epipole(*SPIN, *words, "-o", "a.mp4").returncode == 0
    stream, = streams_of("a.mp4")
    assert (stream["codec_name"], stream["codec_tag_string"]) == (
        codec, {"h264": "avc1", "hevc": "hvc1"}[codec])
    if "interleaved" not in words:
        assert (stream["color_primaries"], stream["color_transfer"]) == ("bt709", "iec61966-2-1")


@pytest.mark.parametrize("kind", ["webm", "mkv"])
@pytest.mark.parametrize("display", ["half-side-by-side", "half-top-bottom", "side-by-side"])
def test_matroska_states_the_shape_of_one_eye(epipole, display, kind):
    epipole(*SPIN, "--display", display, "--size", "128x72", "-o", "a." + kind)
    data = pathlib.Path("a." + kind).read_bytes()

    def element(code):
        at = data.index(code) + 2
        return int.from_bytes(data[at + 1:at + 1 + (data[at] & 0x7F)], "big")

    # DisplayWidth and DisplayHeight.
    assert element(b"\x54\xB0") / element(b"\x54\xBA") == pytest.approx(16 / 9, rel=0.02)


@pytest.mark.parametrize("codec, output", [
    ("ac3", "b.webm"), ("ac3", "b.mp4"), ("pcm_bluray", "b.mkv"), ("pcm_bluray", "b.mov")])
def test_surround_sound_survives(epipole, codec, output):
    ffmpeg("-f lavfi -i color=gray:96x96:25:0.4 -f lavfi -i sine=d=0.4:r=48000 "
           f"-af aformat=channel_layouts=5.1(side) -c:a {codec} a.m2ts")
    done = epipole(*COMPOSITE, "--footage", "a.m2ts", "-o", output)
    assert done.returncode == 0, done.stderr
    assert streams_of(output)[1]["channels"] == 6


def test_an_ffmpeg_error_shows_its_cause(epipole, monkeypatch, tmp_path):
    fake = pathlib.Path("ffmpeg")
    fake.write_text("#!/bin/sh\necho '[libopus @ 0x55d0] Invalid channel layout' >&2\n"
                    "echo 'Error initializing output stream 0:0 --' >&2\nexit 1\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    done = epipole(*SPIN, "--size", "8x8", "-o", "a.mp4")
    assert "libopus: Invalid channel layout" in done.stderr
