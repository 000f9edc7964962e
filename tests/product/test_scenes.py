"""Scene files and cameras, through the command line."""

import json
import pathlib
import re
import shutil
import struct

import jsonschema
import numpy as np
import pytest
from PIL import Image

ROOT = pathlib.Path(__file__).parents[2]


def test_the_manuals_exhibit_fits_the_schema_and_makes_a_quilt_video(render):
    text = re.search("```json\n(.*?)```", (ROOT / "docs/using/scenes.md").read_text(), re.S)[1]
    schema = json.loads((ROOT / "docs/scene.schema.json").read_text())
    shutil.copy("/usr/share/glmark2/models/bunny.obj", ".")
    shutil.copy(ROOT / "tests/samples/exhibit-1.scene.json", "old.scene.json")
    render("old.scene.json")
    jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"items": [{"file": "a.obj", "positon": [0, 0, 0]}]}, schema)
    pathlib.Path("a.scene.json").write_text(text)
    report = render("a.scene.json", "--display", "quilt", "--size", "60x80", "--frame-rate", "2",
                    "-o", ".mp4")
    assert len(report["frames"]) == 8 and report["outputs"][0].startswith("a_qs")
    wide, close = (render("a.scene.json", "--time", t)["camera"]["focal_point"] for t in "02")
    assert close[0] > wide[0] + 0.8


def test_the_command_line_prevails_over_a_scene_file(render):
    pathlib.Path("a.scene.json").write_text('{"Items": ["demo:shapes"], "cues": "none"} // Hi')
    assert render("a.scene.json")["methods"] == render("demo:shapes", "--cues", "none")["methods"]
    assert render("a.scene.json", "--cues", "auto")["methods"] == render("demo:shapes")["methods"]


@pytest.mark.parametrize("fields, cause", [
    ({"items": [{"file": "demo:shapes", "positon": 1}]}, r"items\[0\].*positon.*position"),
    ({"items": ["demo:shapes", {"file": "x", "scale": -1}]}, r"items\[1\]: scale"),
    ({"items": ["tcp://127.0.0.1:9"]}, "no hosts"),
    ({"roughness": 7}, "roughness"),
    ({"output": "b.png"}, "unknown field 'output'"),
    ({"version": 2}, "version"),
    ({"camera_path": [{"time": 1}, {"time": 1}]}, r"camera_path\[1\].*later"),
])
def test_a_bad_scene_file_names_the_field(render, fields, cause):
    pathlib.Path("a.scene.json").write_text(json.dumps({"items": ["demo:shapes"], **fields}))
    assert re.search("a.scene.json: .*" + cause, render("a.scene.json", fails=True))


def test_a_gltf_files_camera_is_listed_and_chosen(render):
    pathlib.Path("a.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
    pathlib.Path("a.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "cameras": [{"name": "Front", "type": "perspective", "perspective": {"yfov": 1}}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0.5, 0.25, 3]}],
        "scenes": [{"nodes": [0, 1]}],
    }))
    report = render("a.gltf", "--camera-index", "front")
    assert report["cameras"] == ["Front"]
    assert report["camera"]["position"] == pytest.approx([0.5, 0.25, 3])
    assert report["camera"]["view_angle"] == pytest.approx(np.degrees(1))


def test_a_camera_looks_at_a_plots_point_by_its_values(render):
    pathlib.Path("a.csv").write_text("mass (kg),time (s),speed\n100,0,7\n300,40,9\n200,10,8.5")
    pathlib.Path("a.scene.json").write_text(json.dumps(
        {"items": ["a.csv"], "camera_path": [{"time": 0, "look_at": [200, 10, 8.5]}]}))
    # The plot fills a cube of side 1.
    assert render("a.scene.json")["camera"]["focal_point"] == pytest.approx([0.5, 0.25, 0.75])


def test_coloured_lights_keep_their_colour(render):
    pathlib.Path("a.obj").write_text("v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 2 4 3\nf 3 4 1")
    pathlib.Path("a.scene.json").write_text(json.dumps({
        "items": ["a.obj"], "lighting": "scene", "background": "black",
        "lights": [{"color": "red", "direction": [0, -1, -1], "intensity": 0.5}]}))
    render("a.scene.json")
    pixels = np.array(Image.open("a.png").convert("RGB"))
    lit = pixels[pixels.max(axis=2) > 50]
    assert len(lit) > 2000 and lit[:, 1:].mean() < 2


def test_a_recording_names_the_options_of_a_scene_that_it_cannot_hold(epipole):
    pathlib.Path("a.scene.json").write_text('{"items": ["demo:shapes"], "background": "navy"}')
    assert "unused: background" in epipole("record", "a.scene.json", "-o", "a.eprec").stderr


def test_an_item_keeps_its_own_time_whatever_the_scenes(render):
    path = str(ROOT / "tests/samples/waving.gltf")
    pictures = []
    for fields, words in ({}, ["--time", "0.6"]), ({"time": 0.6}, []), ({}, ["--time", "0.2"]):
        scene = {"items": [path, {"file": path, "time": 0.2}], "layout": "row", **fields}
        pathlib.Path("a.scene.json").write_text(json.dumps(scene))
        render("a.scene.json", *words)
        pictures.append(np.array(Image.open("a.png")))
    assert np.array_equal(pictures[0], pictures[1])
    assert not np.array_equal(pictures[0], pictures[2])


def test_scans_that_are_enlarged_alike_may_stand_in_one_place(render):
    for name, top in ("a", 10), ("b", 10.5):
        pathlib.Path(name + ".csv").write_text(f"x,y,z,t\n0,0,0,1\n10,10,{top},2")
    items = [{"file": name, "scale": 2} for name in ("a.csv", "b.csv")]
    pathlib.Path("a.scene.json").write_text(json.dumps({"items": items, "color_by": "t"}))
    assert render("a.scene.json")["points"] == 4
