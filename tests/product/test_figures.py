"""Plots and their legends, through the command line."""

import json
import pathlib

import numpy as np
import pytest
from PIL import Image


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


def test_tables_share_their_legend_and_must_agree_on_their_axes(render):
    for name, text in ("a", "p,q,r,k\n1,2,3,u\n4,1,2,v"), ("b", "p,q,r,k\n2,5,7,w\n3,3,3,u"):
        pathlib.Path(name + ".csv").write_text(text)
    legend = render("a.csv", "b.csv", "--color-by", "k")["legend"]
    assert len(set(legend["categories"].values())) == 3
    assert render("a.csv", "b.csv", "--color-by", "r")["legend"]["range"] == [2, 7]
    pathlib.Path("c.csv").write_text("q,p,r\n1,2,3\n4,1,2")
    assert "cannot share an axis" in render("a.csv", "c.csv", fails=True)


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


def test_plots_in_a_layout_have_one_size_and_never_lie_in_one_another(render):
    for name, top in ("a", 100), ("b", 1), ("c", 2):
        text = f"p,q,r,t\n0,0,0,-9999\n100,100,{top},-9999\n50,20,0.5,-9999"
        pathlib.Path(name + ".csv").write_text(text.replace("-9999", "7") if top > 1 else text)
    row = ["a.csv", "b.csv", "--color-by", "t", "--layout", "row"]
    assert render(*row)["camera"] == render(*row, "--equal-size")["camera"]
    assert render(*row)["legend"]["range"] == [7, 7]
    pathlib.Path("a.scene.json").write_text('{"items": ["b.csv", "c.csv"], "color_by": "t"}')
    assert "lie in one another" in render("a.scene.json", fails=True)
