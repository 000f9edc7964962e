"""Other people's models, and our own cut short."""

import json
import pathlib
import socket

import pytest

MODELS = pathlib.Path("/usr/share/assimp/models")
QUICK = ("--size", "32x24", "--cues", "none", "-o", "none", "--json")

# All that are not drawn, by how their paths begin.
REFUSED = {
    "glTF/": "only version 2 is read",
    "glTF2/BoxTextured-glTF-techniqueWebGL/": "requires the extension KHR_technique_webgl",
    "glTF2/TestNoRootNode/": "no triangles",
    "OBJ/box_UTF16BE.obj": "UTF-16",
    # The rest are not well formed.
    "FBX/transparentTest.fbx": "damaged",
    "OBJ/number_formats.obj": "'3.1+e2' is not a number",
    "PLY/issue623.ply": "too few numbers",
    "glTF2/BoxWithInfinites-glTF-Binary/": "not finite",
    "glTF2/IncorrectVertexArrays/": "whole triangles",
    "glTF2/IndexOutOfRange/": "out of range",
    "glTF2/MissingBin/": "no such file",
    "glTF2/RecursiveNodes/": "their own ancestors",
    "glTF2/SchemaFailures/": "no such file",
    "glTF2/wrongTypes/badArray.gltf": "no triangles",
    "invalid/crash-": "cut short",
    "invalid/empty.": "empty",
    "invalid/malformed.obj": "out of range",
    "invalid/malformed2.obj": "corners",
}
# Debian 12's copy has lost some of its 70,051 points of 31 bytes.
if len((MODELS / "PLY/pond.0.ply").read_bytes().partition(b"end_header\n")[2]) < 70_051 * 31:
    REFUSED["PLY/pond.0.ply"] = "cut short"


def test_each_of_assimps_models_is_drawn_or_refused_for_its_reason(epipole):
    kinds = (".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx")
    paths = [path for path in sorted(MODELS.rglob("*")) if path.suffix.lower() in kinds]
    assert len(paths) > 100
    for path in paths:
        done = epipole("render", path, *QUICK)
        name = str(path.relative_to(MODELS))
        reasons = [reason for start, reason in REFUSED.items() if name.startswith(start)]
        if reasons:
            assert done.returncode == 1 and reasons[0] in done.stderr, name
        else:
            assert done.returncode == 0, done.stderr
            report = json.loads(done.stdout)
            assert report["triangles"] + report["points"] + report["lines"] > 0, name


@pytest.mark.parametrize("name, before", [
    *((f"tests/samples/{name}", ["render", *QUICK]) for name in (
        "points.csv", "points.xyz", "cloud.ply", "pyramid.ply", "pyramid.obj", "facet.stl",
        "methanol.pdb", "waving.gltf",
    )),
    ("tests/net/version-1.eprec", ["render", *QUICK]),
    ("tests/samples/display-1.json", ["render", "demo:shapes", *QUICK, "--display"]),
    ("tests/render/panel.json", ["render", "demo:shapes", *QUICK, "--display"]),
    ("data/rules/default.fcl", ["advise", "demo:shapes", "--rules"]),
    ("data/studies/rating.json", ["study", "simulate"]),
    ("tests/study/version-1.csv", ["study", "analyze"]),
    ("tests/samples/counts.csv", ["study", "analyze"]),
])
def test_a_sample_that_is_cut_short_never_crashes_or_hangs(epipole, root, name, before):
    whole = (root / name).read_bytes()
    cut = pathlib.Path("cut" + pathlib.Path(name).suffix)
    statuses = []
    for length in [*range(0, len(whole), 1 + len(whole) // 24), len(whole)]:
        cut.write_bytes(whole[:length])
        statuses.append(epipole(*before, cut).returncode)
    assert statuses[0] != 0 and statuses[-1] == 0


def test_a_model_cannot_make_it_read_from_the_network(epipole, root):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        model = json.loads((root / "tests/samples/waving.gltf").read_text())
        model.update(images=[{"uri": address + ".png"}], textures=[{"source": 0}])
        model["materials"][0]["emissiveTexture"] = {"index": 0}
        shape = (root / "tests/samples/pyramid.obj").read_text()
        files = {
            "texture.gltf": json.dumps(model),
            "buffer.gltf": json.dumps({**model, "buffers": [{"byteLength": 136, "uri": address}]}),
            "library.obj": f"mtllib {address}.mtl\nusemtl a\n{shape}",
            "map.obj": f"mtllib maps.mtl\nusemtl a\n{shape}",
        }
        pathlib.Path("maps.mtl").write_text(f"newmtl a\nmap_Kd {address}.png\n")
        for name, text in files.items():
            pathlib.Path(name).write_text(text)
            assert "epipole: " in epipole("render", name, *QUICK).stderr, name
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_stream_carries_only_decoded_geometry_and_pictures(epipole, root):
    model = json.loads((MODELS / "glTF2/BoxTextured-glTF/BoxTextured.gltf").read_text())
    picture = (MODELS / "glTF2/BoxTextured-glTF" / model["images"][0]["uri"]).read_bytes()
    pathlib.Path("private.png").write_bytes(picture + b"private")
    buffer = (MODELS / "glTF2/BoxTextured-glTF" / model["buffers"][0]["uri"]).read_bytes()
    pathlib.Path("private.bin").write_bytes(buffer + b"private")
    model["images"][0]["uri"] = "private.png"
    model["buffers"][0].update(uri="private.bin", byteLength=len(buffer) + 7)
    for thing in (model["asset"], *model["nodes"], *model["meshes"], *model["materials"]):
        thing.update(name="private", extras={"private": "private"})
    pathlib.Path("private.gltf").write_text(json.dumps(model))
    # A recording holds just what a host sends.
    assert epipole("record", "private.gltf", "-o", "sent.eprec").returncode == 0
    sent = pathlib.Path("sent.eprec").read_bytes()
    assert len(sent) > 4 * 200 * 200
    assert b"private" not in sent and b"PNG" not in sent
