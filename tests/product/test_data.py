"""Lidar, molecules and tables' headers, through the command line."""

import ctypes.util
import pathlib
import struct

import numpy as np
import pytest

ROOT = pathlib.Path(__file__).parents[2]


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
