"""Runs the commands in the docs, on small stand-ins for the files that they name."""

import json
import math
import os
import pathlib
import re
import shutil
import socket
import subprocess
import sys

import media_files
import pytest

ROOT = pathlib.Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SAMPLES = ROOT / "tests/samples"
SHARED = pathlib.Path(os.environ["EPIPOLE_SHARED_DATA"])
FILES = {
    "model.glb": "/usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
    "Fox.glb": SAMPLES / "waving.gltf",
    "scan.ply": SAMPLES / "pyramid.ply",
    "2LYZ.pdb": SAMPLES / "methanol.pdb",
    **{name: SAMPLES / "pair.mpo" for name in ("portrait.heic", "photo.jpg", "holiday/a.mpo")},
    **{name: SAMPLES / name for name in ("points.csv", "nodes.csv", "edges.csv")},
    "drive/LKG_calibration/visual.json": ROOT / "tests/render/panel.json",
}

# Each keeps a command small, finite, and on this machine.
EDITS = [
    (r"build/bin/", ""),
    (r"/media/LKG-P00000", "drive"),
    (r"tcp://(lab|\*|127.0.0.1):5557", "tcp://127.0.0.1:{port}"),
    (r"(epipole serve \S+) --watch", r"\1 --listen tcp://127.0.0.1:{port} --watch"),
    (r"(epipole serve .* --allow \S+)$", r"kill %1; wait; \1 &"),
    (r"--grid 1000x1000 (.*) --shard 2/4", r"--grid 20x20 \1 --shard 1/2; "
     r"epipole render scan.ply --display hogel --grid 20x20 \1 --shard 2/2"),
    (r"(?<=epipole )(render|view|advise)(?!.*--size)", r"\1 --size 24x16"),
    (r"(?<=epipole )view", "view --frames 1"),
    (r"--frames (600|all)", "--frames 2"),
    (r"--seconds 10", "--seconds 0.3"),
    (r"mpirun -n 8", "mpirun --allow-run-as-root --oversubscribe -n 2"),
    (r"study run (\S+) --participant P01", r"study simulate \1 -o depth.csv"),
]

# These need hardware. They are shown none, and must fail with the message that says so.
DEVICES = [
    (r"(?=epipole .*--display headset)", "XR_RUNTIME_JSON=/dev/null ", "no OpenXR runtime answers"),
    (r"(?<=--face )(camera|/dev/video\d)", "/dev/video99", "there is no such camera"),
]


def blocks_of(page, language):
    pattern = rf"^ *```{language}\n(.*?)^ *```"
    return re.findall(pattern, page.read_text(), re.M | re.S)


def commands_of(page):
    lines = "".join(blocks_of(page, "sh")).replace("\\\n", "").splitlines()
    lines = [re.sub(r" +#.*", "", line).strip() for line in lines]
    return [line for line in lines if re.match(r"(build/bin/)?epipole |mpirun |mkdir |\w+=", line)]


def shell(script):
    path = f"{os.path.dirname(os.environ['EPIPOLE'])}:{os.environ['PATH']}"
    done = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 320x240x24", "bash", "-exc",
         f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{script}"],
        env={**os.environ, "PATH": path, "EPIPOLE_DRIVES": os.getcwd()},
        capture_output=True, text=True, timeout=280, check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]


def seen(x, y, yaw, pitch):
    """Where a pinhole camera sees a point of a turned sheet."""
    z = y * math.sin(pitch)
    across = x * math.cos(yaw) + z * math.sin(yaw)
    scale = 700 / (700 + z * math.cos(yaw) - x * math.sin(yaw))
    return f"{320 + across * scale}:{320 + y * math.cos(pitch) * scale}"


def make_footage():
    """The default board, tilted this way and that, and a bracket."""
    script = ["epipole ar marker -o board.png", "mkdir tilted"]
    tilts = [(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5), (0.4, 0.4), (-0.4, 0.3)]
    for i, (yaw, pitch) in enumerate(tilts):
        places = ":".join(seen(x, y, yaw, pitch) for y in (-320, 320) for x in (-320, 320))
        script.append(
            "ffmpeg -v error -i board.png -vf scale=-2:440,pad=640:640:-1:-1:gray,"
            f"perspective={places}:sense=destination tilted/{i}.jpg"
        )
    script.append("ffmpeg -v error -loop 1 -i tilted/0.jpg -frames 3 clip.mp4")
    script.append("ffmpeg -v error -loop 1 -i tilted/0.jpg -vf noise=alls=8:allf=t -frames 20 "
                  "-crf 5 still.mp4")
    shell("\n".join(script))


def make_files(script):
    for name, source in FILES.items():
        pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, name)
    pathlib.Path("samples.csv").write_text("x,y,z,temperature\n0,0,0,1\n1,1,1,2\n")
    os.mkdir("photos")
    os.mkdir("quilts")
    first = []
    if re.search(r"head\.nii|study/|garden\.ply", script):
        media_files.write_nifti(pathlib.Path("head.nii.gz"))
        media_files.write_dicom(pathlib.Path("study"))
        media_files.write_ply(pathlib.Path("garden.ply"))
    if "depth.png" in script:
        first.append("ffmpeg -v error -f lavfi -i color=gray:8x8 -frames 1 depth.png")
    if "clip.mp4" in script or "tilted/" in script or "still.mp4" in script:
        make_footage()
    if re.search(r"ar merge|left\*", script):
        if not SHARED.exists():
            pytest.skip("the public test data is not in ../shared")
        for folder in ("room", "ball"):
            shutil.copytree(SHARED / "brackets/room", folder)
        for path in (SHARED / "markers/chessboard").glob("*.jpg"):
            shutil.copy(path, ".")
        shutil.copy(SHARED / "hdr/lebombo_1k.hdr", "room.hdr")
        first += [f"ffmpeg -v error -i room/stack_room_exp_{2 * i}.jpg {name}.png"
                  for i, name in enumerate("abc")]
    if "cat_qs" in script:
        quilt = "epipole render model.glb --display lkg-portrait --size 30x40"
        first += [quilt + " -o cat_qs8x6a0.75.png", quilt + " --separate-views -o photos/a.png"]
    if "a.csv b.csv" in script:
        first += ["epipole study simulate depth-estimation -o depth.csv", "cp depth.csv a.csv",
                  "epipole study simulate rating -o b.csv"]
    if "tcp://" in script and "epipole serve" not in script:
        first.append("epipole serve model.glb --listen tcp://127.0.0.1:{port} &")
    return "\n".join([*first, script])


@pytest.mark.parametrize("page", filter(commands_of, PAGES), ids=lambda page: page.name)
def test_the_commands_of_a_page(page):
    lines = []
    for line in commands_of(page):
        for pattern, replacement in EDITS:
            line = re.sub(pattern, replacement, line)
        for pattern, replacement, message in DEVICES:
            line, count = re.subn(pattern, replacement, line)
            if count:
                line = f"if {line} 2>said; then exit 9; fi; cat said >&2; grep -q '{message}' said"
        lines.append(line)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shell(make_files("\n".join(lines)).replace("{port}", str(port)))


def test_the_python_page():
    pytest.importorskip("epipole", reason="this build is without EPIPOLE_PYTHON")
    code = "".join(blocks_of(ROOT / "docs/programming/python.md", "python")).replace(":5557", ":0")
    subprocess.run([sys.executable, "-c", code], check=True)
    assert pathlib.Path("cloud_qs8x6a0.75.png").exists()


def test_the_display_file_of_its_page(epipole):
    pathlib.Path("a.json").write_text(blocks_of(ROOT / "docs/using/displays.md", "json")[0])
    done = epipole("render", "demo:shapes", "--display", "a.json", "--size", "8x8", "--json")
    assert json.loads(done.stdout)["views"] == 48


@pytest.mark.parametrize("name", ["tutorial.md", "own-displays.md"])
def test_the_code_of_a_page_is_that_of_the_examples(name):
    examples = "".join("".join(path.read_text() for path in ROOT.glob("examples/*.cpp")).split())
    blocks = blocks_of(ROOT / "docs/programming" / name, "cpp")
    assert blocks
    for block in blocks:
        assert "".join(block.split()) in examples, block


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    for page in (ROOT / "docs").rglob("*.md"):
        assert f"]({page.relative_to(ROOT)})" in readme, page


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
            name, _, anchor = target.partition("#")
            path = page.parent / name if name else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
                assert anchor in anchors, (page.name, target)
