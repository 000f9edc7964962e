"""Pictures of the project's own scenes must stay as they are.

After a change that is meant to alter them, look at the new ones, and write them by running this
file with EPIPOLE_WRITE_GOLDEN=1.
"""

import os
import pathlib
import shutil

import numpy as np
import pytest
from PIL import Image

CASES = {
    "shapes": "demo:shapes",
    "shapes-plain": "demo:shapes --cues none --aa 1",
    "shapes-all-cues": "demo:shapes --cues all --size 240x200",
    "shapes-white": "demo:shapes --background white --metallic 1 --roughness 0.3",
    "shapes-transparent": "demo:shapes --background transparent --aa 3",
    "shapes-on-white": "demo:shapes --background white",
    "shapes-task": "demo:shapes --task positions",
    "shapes-gradient": "demo:shapes --background white:#8899aa --exposure 0.7",
    "shapes-skybox": "demo:shapes --hdri-skybox",
    "points-on-white": "{samples}/points.csv --background white",
    "part": "{samples}/pyramid.ply",
    "shapes-rocking": "demo:shapes --cues auto,rocking --frames 3 --shard 1/3 -o out%d.png",
    "shapes-turned": "demo:shapes --turntable --frames 5 --shard 3/5 -o out%d.png",
    "terrain": "demo:terrain --size 240x200",
    "quilt": "demo:shapes --display lkg-portrait --size 30x40",
    "anaglyph": "demo:terrain --display anaglyph",
    "hogel": "demo:shapes --display hogel --size 4x4 --grid 40x30",
    "rgbd": "demo:shapes --display rgbd --size 90x120",
    "lenticular": "demo:shapes --display lenticular-9 --set panel=192x120 --size 64x40",
    "points": "{samples}/points.csv",
    "graph": "{samples}/nodes.csv {samples}/edges.csv",
    "molecule": "{samples}/methanol.pdb",
    "animation": "{samples}/waving.gltf --time 0.4",
    "panes": "panes.obj demo:shapes",
    "gpu": "demo:shapes --renderer gpu",
}


@pytest.mark.parametrize("name", CASES)
def test_the_picture_is_as_it_was(name, epipole, root):
    pathlib.Path("panes.mtl").write_text("newmtl pane\nKd 0.2 0.6 1\nd 0.4\n")
    pathlib.Path("panes.obj").write_text(
        "mtllib panes.mtl\nusemtl pane\nv -2 0 2\nv 2 0 1\nv 0 2 2\nv 0 0 3\nf 1 2 3\nf 4 2 3\n"
    )
    words = [word.format(samples=root / "tests/samples") for word in CASES[name].split()]
    for option, value in ("--size", "160x120"), ("-o", "out.png"):
        words += [] if option in words else [option, value]
    done = epipole("render", *words)
    assert done.returncode == 0, done.stderr
    [drawn] = pathlib.Path().glob("out*.png")
    golden = root / f"tests/golden/{name}.png"
    if os.environ.get("EPIPOLE_WRITE_GOLDEN"):
        shutil.copy(drawn, golden)
    found, expected = (np.asarray(Image.open(path).convert("RGBA"), int)
                       for path in (drawn, golden))
    # Processors round a little differently, and OpenGL drivers also place an edge differently.
    error = np.abs(found - expected).max(axis=2)
    assert (error > 2).mean() <= (0.02 if name == "gpu" else 0.001)
