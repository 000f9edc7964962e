"""Each limit of docs/limits.md gives a quick refusal, under a cap on memory and processor time."""

import base64
import json
import math
import os
import pathlib
import random
import struct
import subprocess
import zlib

import pytest

SHAPES = "render demo:shapes -o a.png "
SIMULATE = "study simulate "
ROOT = pathlib.Path(__file__).parents[2]


def sparse(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name


def saved(name, text):
    pathlib.Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"0")) + chunk(b"IEND")


def gltf(triangles=1, nodes=({"mesh": 0},), **more):
    """Upright slivers side by side."""
    corners = [
        value for i in range(triangles)
        for value in (i / triangles, 0, 0, (i + 1) / triangles, 0, 0, i / triangles, 1, 0)
    ]
    data = struct.pack(f"<{len(corners)}f", *corners)
    accessor = {"componentType": 5126, "type": "VEC3"}
    return "render -o a.png --size 64x64 --cues none " + saved("a.gltf", json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{}],
        "accessors": [
            {**accessor, "bufferView": 0, "count": 3 * triangles}, {**accessor, "count": 5_000_001}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{
            "byteLength": len(data),
            "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
        }],
        **more,
    }))


def textured(sides):
    materials = [{"emissiveTexture": {"index": i}} for i in range(len(sides))]
    primitives = [{"attributes": {"POSITION": 0}, "material": i} for i in range(len(sides))]
    return gltf(
        materials=materials,
        textures=[{"source": i} for i in range(len(sides))],
        images=[{"uri": saved(f"{i}.png", png_header(*side))} for i, side in enumerate(sides)],
        meshes=[{"primitives": primitives}],
    )


def ply(elements):
    return "render " + saved("a.ply", f"ply\nformat ascii 1.0\n{elements}\nend_header\n0\n")


def star(corners, stride):
    turns = [2 * math.pi * i * stride / corners for i in range(corners)]
    lines = [f"v {math.cos(turn)} {math.sin(turn)} 0" for turn in turns]
    face = " ".join(str(i + 1) for i in range(corners))
    return "render " + saved("a.obj", "\n".join([*lines, "f " + face]))


def rules(inputs=1, terms=1, points=2, count=1, condition="a0 IS t0"):
    line = " ".join(f"({i}, 1)" for i in range(points))
    return "advise demo:shapes --rules " + saved("a.fcl", "\n".join([
        "FUNCTION_BLOCK f VAR_INPUT", *(f"a{i} : REAL;" for i in range(inputs)), "END_VAR",
        "VAR_OUTPUT b : REAL; END_VAR FUZZIFY a0",
        *(f"TERM t{i} := {line};" for i in range(terms)), "END_FUZZIFY",
        "DEFUZZIFY b TERM t := (0, 0) (1, 1); METHOD : COG; END_DEFUZZIFY RULEBLOCK r",
        *(f"RULE {i + 1} : IF {condition} THEN b IS t;" for i in range(count)),
        "END_RULEBLOCK END_FUNCTION_BLOCK",
    ]))


def protocol(preset, **fields):
    text = (ROOT / f"data/studies/{preset}.json").read_text()
    known = json.loads("".join(line for line in text.splitlines() if "// " not in line))
    return SIMULATE + saved("a.json", json.dumps({**known, **fields}))


def results(header, rows):
    return "study analyze " + saved("a.csv", "\n".join([header, *rows]))


LIGHT = {"KHR_lights_punctual": {"light": 0}}
INSTANCES = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}

# The command, and the limit that its message names.
CASES = {
    "model": (lambda: "render " + sparse("a.stl", 2_000_000_001), 2_000_000_000),
    "display file": (lambda: SHAPES + "--display " + sparse("a.json", 1_000_001), 1_000_000),
    "rule file": (lambda: SHAPES + "--rules " + sparse("a.fcl", 1_000_001), 1_000_000),
    "method table": (lambda: SHAPES + "--method-table " + sparse("a.json", 1_000_001), 1_000_000),
    "nesting": (lambda: SHAPES + "--display " + saved(
        "a.json", '{"a":' * 100_000 + "1" + "}" * 100_000), 64),
    "brackets": (lambda: rules(condition="(" * 100_000), 64),
    "rules": (lambda: rules(count=5001), 5000),
    "inputs": (lambda: rules(inputs=101), 100),
    "terms": (lambda: rules(terms=101), 100),
    "points of a term": (lambda: rules(points=101), 100),
    "helpers": (lambda: SHAPES + "--method-table " + saved("a.json", json.dumps({
        "methods": {"shadow": {"helpers": "ground room fog gooch bump halos rocking".split()}},
    })), 6),
    "subpixel cells": (lambda: SHAPES + "--display " + saved("a.json", json.dumps({
        **json.loads((ROOT / "tests/render/panel.json").read_text()), "subpixelCells": [{}] * 17,
    })), 16),
    "points": (lambda: ply("element vertex 100000001\nproperty float x"), 100_000_000),
    "triangles": (lambda: ply("element face 100000001\nproperty float x"), 100_000_000),
    "corners": (lambda: star(100_001, 1), 100_000),
    "crossings": (lambda: star(2001, 1000), 100_000),
    "instances": (lambda: gltf(50_000, [{"mesh": 0}] * 2001), 100_000_000),
    "lines": (lambda: "render " + saved("n.csv", "x,y,z\n0,0,0\n1,1,1\n") + " " + saved(
        "e.csv", "source,target\n" + "0,1\n" * 10_000_001), 10_000_000),
    "draws": (lambda: gltf(nodes=[{"mesh": 0, "extensions": INSTANCES}]), 5_000_000),
    "lights": (lambda: gltf(
        nodes=[{"mesh": 0}] + [{"extensions": LIGHT}] * 1025,
        extensions={"KHR_lights_punctual": {"lights": [{"type": "point"}]}}), 1024),
    "texture": (lambda: textured([(16_385, 1)]), 16_384),
    "texels": (lambda: textured([(16_384, 16_384)] * 8), 2_000_000_000),
    "map": (lambda: SHAPES + "--hdri " + saved(
        "a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8193 +X 16386\n0"), 16_384),
    "view": (lambda: SHAPES + "--size 16385x10", 16_384),
    "views": (lambda: SHAPES + "--display grid --size 1x1 --grid 257x256", 65_536),
    "picture's side": (lambda: SHAPES + "--display grid --size 16000x1 --grid 5x1", 65_500),
    "picture": (lambda: "render demo:shapes -o a.jpg --display grid --size 8000x8000 --grid 3x3",
                500_000_000),
    "all views": (lambda: SHAPES + "--display lenticular-9 --size 8000x8000", 500_000_000),
    "bands": (lambda: SHAPES + "--display hogel --grid 2000x2000", 4_000_000_000),
    "frames": (lambda: SHAPES + "--frames 1000001", 1_000_000),
    "samples": (lambda: SHAPES + "--aa 9", 8),
    "bracket": (lambda: "ar merge " + " ".join(saved(f"{i}.png", "0") for i in range(33)), 32),
    "board": (lambda: "ar marker --marker chessboard:101x5:1mm", 100),
    "conditions": (lambda: protocol("depth-estimation", conditions=[
        {"name": f"c{i}", "cues": "none"} for i in range(101)]), 100),
    "repetitions": (lambda: protocol("depth-estimation", repetitions=101), 100),
    "practice": (lambda: protocol("depth-estimation", practice=101), 100),
    "blocks": (lambda: protocol("rating", blocks=[{"name": f"b{i}"} for i in range(11)]), 10),
    "examples": (lambda: protocol("real-or-virtual", examples=[{}] * 101), 100),
    "viewpoints": (lambda: protocol(
        "real-or-virtual", conditions=[{"name": "a", "real": ["a.jpg"] * 21}]), 20),
    "results": (lambda: "study analyze " + sparse("a.csv", 200_000_001), 200_000_000),
    "their conditions": (lambda: results(
        "condition,judged_real,total", [f"c{i},1,2" for i in range(1001)]), 1000),
    "pairs": (lambda: results(
        "participant,condition,rating", [f"p,c{i},50" for i in range(101)]), 100),
    "participants": (lambda: SIMULATE + "rating --participants 1001", 1000),
    "trials": (lambda: protocol("depth-estimation", repetitions=100, conditions=[
        {"name": f"c{i}", "cues": "none"} for i in range(20)]) + " --participants 1000", 1_000_000),
}


def expect_refusal(done, limit):
    assert done.returncode != 0
    assert f" {limit}" in done.stderr.splitlines()[-1], done.stderr


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(epipole, name):
    command, limit = CASES[name]
    expect_refusal(epipole(*command().split(), megabytes=500, seconds=20), limit)


def test_too_many_triangles_in_a_band(epipole):
    # This is known only once they are placed.
    command = gltf(42_000, [{"mesh": 0}] * 200)
    expect_refusal(epipole(*command.split(), megabytes=4000, seconds=60), 8_388_607)


def test_too_many_points_to_make_solid(epipole):
    count = 2_500_001
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n" + "".join(
        f"property uchar {axis}\n" for axis in "xyz") + "end_header\n"
    saved("a.ply", header.encode() + random.Random(1).randbytes(3 * count))
    command = "render a.ply --display hogel --renderer gpu --double-frustum -o a.png --json"
    expect_refusal(epipole(*command.split(), megabytes=4000, seconds=30), 20_000_000)


def test_too_many_numbers_in_animations(epipole):
    # An accessor with no buffer is all zeros, and any number of channels may share it.
    command = gltf(animations=[{
        "samplers": [{"input": 2, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
    }] * 5)
    model = json.loads(pathlib.Path("a.gltf").read_text())
    model["accessors"].append({"componentType": 5126, "type": "SCALAR", "count": 5_000_001})
    saved("a.gltf", json.dumps(model))
    said = epipole(*command.split(), megabytes=1500, seconds=30).stderr
    assert "animation 4 is left out" in said and " 100000000" in said


def test_too_many_layers_on_the_gpu(epipole):
    command = gltf(
        nodes=[{"mesh": 0, "translation": [0, 0, i / 1000]} for i in range(300)],
        materials=[{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.1] * 4}}],
    )
    expect_refusal(epipole(*command.split(), "--renderer", "gpu", megabytes=1500, seconds=60), 256)


def test_the_limits_of_streams():
    tests = os.path.join(os.path.dirname(os.environ["EPIPOLE"]), "epipole-tests")
    chosen = "--gtest_filter=StreamLimits.*:Protocol.*Refused*"
    done = subprocess.run(
        ["prlimit", f"--data={1000 << 20}", "--cpu=20", tests, chosen],
        capture_output=True, text=True, check=False,
    )
    assert done.returncode == 0 and "OK ] StreamLimits." in done.stdout, done.stdout
