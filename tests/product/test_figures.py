"""Scene files, plots, lidar and molecules, through the command line."""

import ctypes.util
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


@pytest.fixture
def render(epipole):
    def run(*arguments, fails=False):
        done = epipole("render", "--size", "400x300", "-o", "a.png", "--json", *arguments)
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr if fails else json.loads(done.stdout)

    return run


def write_cars():
    rows = np.random.default_rng(1).uniform([1000, 50, 10], [4000, 200, 40], (60, 3))
    lines = [f"{a},{b},{c},{['USA', 'Japan'][i % 2]}" for i, (a, b, c) in enumerate(rows)]
    pathlib.Path("cars.csv").write_text("\n".join(["weight (kg),power (kW),mpg,origin", *lines]))


def test_a_plot_fills_its_box_and_its_legend_has_the_reported_colours(render):
    write_cars()
    report = render("cars.csv", "--color-by", "origin", "--background", "white")
    pixels = np.array(Image.open("a.png").convert("RGB")).astype(int)
    assert list(report["legend"]["categories"]) == ["Japan", "USA"]
    for colour in report["legend"]["categories"].values():
        assert (pixels[:, 300:] == list(bytes.fromhex(colour[1:]))).all(axis=2).sum() > 40
    rows, columns = np.nonzero(np.ptp(pixels[:, :320], axis=2) > 60)
    assert np.ptp(rows) > 120 and np.ptp(columns) > 120
    render("cars.csv", "--figure-size", "33.87x25.4")
    assert Image.open("a.png").info["dpi"][0] == pytest.approx(300, 0.001)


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


def test_lidar_has_classes_and_heights_in_the_unit_of_its_map(render):
    keys = struct.pack("<12H", 1, 1, 0, 2, 3076, 0, 1, 9001, 4099, 0, 1, 9002)
    record = struct.pack("<H16sHH32s", 0, b"LASF_Projection", 34735, len(keys), b"") + keys
    header = struct.pack("<4s20x2B68xHIIBHI20x6d48x", b"LASF", 1, 2, 227, 227 + len(record), 1, 0,
                         20, 3, 0.01, 0.01, 0.01, 5e5, 4e6, 0)
    points = [struct.pack("<3iH2B4x", x, x // 2, z, 9, 1, kind)
              for x, z, kind in [(0, 0, 2), (900, 1000, 6), (400, 90000, 128 + 9)]]
    pathlib.Path("a.las").write_bytes(header + record + b"".join(points))
    report = render("a.las")
    assert (report["points"], report["up"]) == (2, "z")
    assert report["legend"]["range"] == pytest.approx([0, 3.048])
    assert list(render("a.las", "--color-by", "class")["legend"]["categories"]) == [
        "building", "ground"]
    pathlib.Path("a.las").write_bytes(header + record + points[0])
    assert "cut short" in render("a.las", fails=True)


def test_an_ideal_helix_is_a_ribbon_and_an_assembly_has_its_copies(render):
    lines = ["REMARK 350 BIOMOLECULE: 1", "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A"]
    lines += [f"REMARK 350   BIOMT{k + 1}{copy + 1:4}" + "".join(f"{v:10.6f}" for v in np.eye(3)[k])
              + f"{10 * copy:15.5f}" for copy in range(2) for k in range(3)]
    for i, turn in enumerate(np.radians(100) * np.arange(20)):
        lines.append(f"ATOM  {i + 1:5}  CA  ALA A{i + 1:4}    {2.3 * np.cos(turn):8.3f}"
                     f"{1.5 * i:8.3f}{2.3 * np.sin(turn):8.3f}  1.00{i:6.2f}           C")
    pathlib.Path("a.pdb").write_text("".join(f"{line:80}\n" for line in lines))
    one = render("a.pdb")
    assert one["points"] == 0 and list(one["legend"]["categories"]) == ["coil", "helix"]
    both = render("a.pdb", "--assembly", "1")
    assert both["triangles"] == 2 * one["triangles"]
    assert list(both["legend"]["categories"]) == ["A", "A-2"]
    assert render("a.pdb", "--color-by", "b-factor")["legend"]["range"] == [0, 19]
    assert render("a.pdb", "--molecule-style", "balls")["points"] == 20


def test_tables_share_their_legend_and_must_agree_on_their_axes(render):
    for name, text in ("a", "p,q,r,k\n1,2,3,u\n4,1,2,v"), ("b", "p,q,r,k\n2,5,7,w\n3,3,3,u"):
        pathlib.Path(name + ".csv").write_text(text)
    legend = render("a.csv", "b.csv", "--color-by", "k")["legend"]
    assert len(set(legend["categories"].values())) == 3
    assert render("a.csv", "b.csv", "--color-by", "r")["legend"]["range"] == [2, 7]
    pathlib.Path("c.csv").write_text("q,p,r\n1,2,3\n4,1,2")
    assert "cannot share an axis" in render("a.csv", "c.csv", fails=True)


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


def test_colouring_by_an_axis_does_not_make_the_rows_numbers_one(render):
    pathlib.Path("a.csv").write_text("n,p,q,r\n1,5,2,3\n2,4,1,2\n3,9,7,8\n4,1,5,6")
    found = render("a.csv", "--color-by", "r")["camera"]
    assert found == render("a.csv", "--color-by", "r", "--columns", "p,q,r")["camera"]


def test_no_data_is_left_out_of_a_range_that_is_shared_or_stated(render, epipole):
    for name, last in ("a", -9999), ("b", 30):
        values = [*range(10, 20), last]
        rows = "".join(f"{i},{i * i % 7},{i % 3},{value}\n" for i, value in enumerate(values))
        pathlib.Path(name + ".csv").write_text("p,q,r,t\n" + rows)
    assert render("a.csv", "b.csv", "--color-by", "t")["legend"]["range"] == [10, 30]
    done = epipole("render", "a.csv", "--color-by", "t", "--color-range", "0,50", "--size", "40x30")
    assert "-9999 is taken to mean no data" in done.stderr


def test_plots_side_by_side_share_one_legend(render):
    for name, text in ("a", "p,q,r,k\n1,2,3,u\n4,1,2,v"), ("b", "p,q,r,k\n2,5,7,w\n3,3,3,U"):
        pathlib.Path(name + ".csv").write_text(text)
    both = ["a.csv", "b.csv", "--color-by"]
    assert render(*both, "k", "--layout", "row")["legend"] == render(*both, "k")["legend"]
    assert render(*both, "r", "--layout", "row")["legend"]["range"] == [2, 7]
    alone = render("b.csv", "--color-by", "k", "--categories", "u,v,w")["legend"]
    assert alone == render(*both, "k")["legend"]


def test_a_point_off_a_logarithmic_axis_gets_one_warning_and_a_date_its_own_error(render, epipole):
    pathlib.Path("a.csv").write_text("p,q,r,day\n1,2,3,2021-03-04\n0,4,5,4.3.2021\n9,5,1,3/4/21")
    done = epipole("render", "a.csv", "--log", "x", "--size", "40x30", "--json")
    assert done.stderr.count("warning") == 1 and json.loads(done.stdout)["points"] == 2
    assert "is a date" in render("a.csv", "--columns", "day,p", fails=True)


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


def test_laz_gives_the_picture_of_its_las_or_else_says_how_to_unpack_it(render):
    packed = ROOT / "tests/samples/slope.laz"
    if ctypes.util.find_library("laszip") is None:
        assert "laszip -i IN.laz -o OUT.las" in render(packed, fails=True)
        return
    pictures = []
    for path in packed, packed.with_suffix(".las"):
        assert render(path)["points"] == 36
        pictures.append(pathlib.Path("a.png").read_bytes())
    assert pictures[0] == pictures[1]
    pathlib.Path("a.laz").write_bytes(packed.read_bytes()[:-150])
    assert "cut short" in render("a.laz", fails=True)


@pytest.mark.parametrize("header", ["land,2000,2010,2020", "land,mass,speed,2020"])
def test_a_header_may_have_numbers_for_names(render, header):
    pathlib.Path("a.csv").write_text(f"Title\n{header}\n\nA,1,2,3\nB,4,1,2\nC,2,5,9\n")
    report = render("a.csv", "--color-by", "2020")
    assert (report["points"], report["legend"]["range"]) == (3, [2, 9])


@pytest.mark.parametrize("first, count", [
    ("sample,450,550,650", 12), ("land,2020,2010,2000", 12), ("dose,1,2,3", 12),
    ("2000,2010,2020", 12), ("s,0.2,0.5,0.7", 13), ("s,0,0,0", 13), ("1,2,3", 13),
])
def test_a_first_row_of_numbers_is_a_header_only_if_it_is_unlike_the_rest(render, first, count):
    rows = np.random.default_rng(2).random((12, 3)).round(3)
    names = "s," * (first.count(",") - 2)
    lines = [first, *(f"{names}{a},{b},{c}" for a, b, c in rows)]
    pathlib.Path("a.csv").write_text("\n".join(lines))
    assert render("a.csv")["points"] == count


def test_columns_that_are_named_by_numbers_settle_the_header(render):
    pathlib.Path("a.csv").write_text("10,20,30\n15,22,28\n12,31,9\n")
    assert render("a.csv", "--columns", "10,20,30")["points"] == 2


def test_plots_in_a_layout_have_one_size_and_never_lie_in_one_another(render):
    for name, top in ("a", 100), ("b", 1), ("c", 2):
        text = f"p,q,r,t\n0,0,0,-9999\n100,100,{top},-9999\n50,20,0.5,-9999"
        pathlib.Path(name + ".csv").write_text(text.replace("-9999", "7") if top > 1 else text)
    row = ["a.csv", "b.csv", "--color-by", "t", "--layout", "row"]
    assert render(*row)["camera"] == render(*row, "--equal-size")["camera"]
    assert render(*row)["legend"]["range"] == [7, 7]
    pathlib.Path("a.scene.json").write_text('{"items": ["b.csv", "c.csv"], "color_by": "t"}')
    assert "lie in one another" in render("a.scene.json", fails=True)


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
