"""The command line, whose path is in EPIPOLE, gives the answers."""

import io
import json
import os
import pathlib
import signal
import subprocess
import sys
import threading
import time
import types

import numpy as np
import pytest
from PIL import Image

import epipole

ROOT = pathlib.Path(__file__).parents[2]
CLOUD = np.random.default_rng(1).normal(size=(2000, 3))
CORNERS = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
QUICK = {"size": (80, 60), "cues": "none"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    result = subprocess.run([os.environ["EPIPOLE"], *words, "--json"], capture_output=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def read(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def scene_of(points=CLOUD, **options):
    scene = epipole.Scene()
    scene.points("cloud", points, **options)
    return scene


def test_five_lines_give_the_command_lines_quilt():
    np.savetxt("cloud.csv", CLOUD, delimiter=",")
    report = command("render", "cloud.csv", "--display", "lkg-portrait", "-o", "cli.png")
    picture = scene_of().render("own.png", display="lkg-portrait")
    assert pathlib.Path("own.png").read_bytes() == pathlib.Path("cli.png").read_bytes()
    assert picture.report["methods"] == report["methods"] and len(report["methods"]) > 3
    assert np.array_equal(picture, read("cli.png"))


def test_options_are_the_command_lines():
    options = "--display anaglyph --size 90x70 --task shape=0.5 --task up=1 --no-tone-mapping"
    more = "--background 0.1,0.2,0.3 --camera-azimuth-angle=-40 --set cone=3 --cues fog,shadow"
    command("render", "demo:shapes", "-o", "cli.png", *options.split(), *more.split())
    picture = epipole.render(
        "demo:shapes", display="anaglyph", size=np.array([90, 70]), task={"shape": 0.5, "up": 1},
        tone_mapping=False, background=(0.1, 0.2, 0.3), camera_azimuth_angle=np.float32(-40),
        set={"cone": 3}, cues=["fog", "shadow"], hdri=None, turntable=False,
    )
    assert np.array_equal(picture.array, read("cli.png"))
    assert np.array_equal(read(io.BytesIO(picture._repr_png_())), picture.array)
    with pytest.raises(TypeError, match="did you mean 'camera_zoom_factor'"):
        epipole.render("demo:shapes", camera_zoom_facter=2)
    with pytest.raises(ValueError, match="did you mean 'anaglyph'"):
        epipole.render("demo:shapes", display="anaglif")
    with pytest.raises(epipole.Error, match="-gone.obj"):
        epipole.render("-gone.obj")


@pytest.mark.parametrize("kind", ["mesh", "lines"])
def test_values_are_interpolated_before_they_are_coloured(kind):
    scene = epipole.Scene()
    corners = [[0, 0, 0], [4, 0, 0], [4, 0, 1], [0, 0, 1]]
    if kind == "mesh":
        scene.mesh("m", corners, [[0, 1, 2, 3]], values=[0, 1, 1, 0])
    else:
        scene.lines("m", corners[:2], [[0, 1]], values=[0, 1], radius=0.2)
    picture = scene.render(size=(200, 100), camera_azimuth_angle=0, camera_elevation_angle=0)
    red, green, blue = np.asarray(picture, int)[50, 100, :3]
    # The middle of viridis is teal. The mean of its ends would be olive.
    assert red < 0.6 * green and abs(green - blue) < 0.15 * green


def test_a_triangle_without_a_value_is_grey():
    scene = epipole.Scene()
    corners = [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]]
    scene.mesh("m", corners, [[0, 1, 2], [0, 2, 3]], values=[0, 1, 1, np.nan])
    picture = np.asarray(scene.render(size=(100, 100)), int)[..., :3]
    assert np.ptp(picture[25, 25]) < 12 < np.ptp(picture[75, 75])


def test_a_loaded_model_stands_upright():
    scene = epipole.Scene()
    scene.load("shapes", "demo:shapes")
    assert np.array_equal(scene.render(**QUICK), epipole.render("demo:shapes", **QUICK))
    advice = command("advise", "demo:shapes", "--task", "shape")
    assert scene.advise(task="shape") == {**advice, "up": "z"}


def test_several_pictures_are_a_stack_or_a_video():
    assert scene_of().render(turntable=True, frames=3, **QUICK).array.shape == (3, 60, 80, 4)
    video = scene_of().render("v.mp4", turntable=True, frames=3, **QUICK)
    assert video.outputs == ["v.mp4"] and "<video" in video._repr_html_()


@pytest.mark.parametrize(
    "change",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
        lambda a: np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
        *[lambda a, t=t: a.astype(t) for t in "u1 i2 >i4 u8 f2 f4 >f8 g O".split()],
    ],
)
def test_any_array_gives_the_same_picture(change):
    pictures = []
    for convert in (np.asarray, change):
        scene = epipole.Scene()
        corners, faces = convert(np.array(CORNERS)), convert(np.array(FACES))
        scene.mesh("m", corners, faces, colors=convert(np.array(CORNERS) * 100))
        scene.lines("l", corners, convert(np.array([[0, 3]])), radius=0.2)
        pictures.append(scene.render(**QUICK).array)
    assert np.array_equal(*pictures) and len(np.unique(pictures[0])) > 30


def test_doubles_far_away_keep_their_precision():
    near, far = (scene_of(CLOUD / 100 + offset).render(**QUICK).array for offset in (0, 6e6))
    assert np.abs(near.astype(int) - far).mean() < 0.05


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda s: s.points("a", CLOUD.T), r"positions must have shape \(N, 3\), not \(3, 2000\)"),
        (lambda s: s.points("a", [[1, 2, 3], [4]]), "positions"),
        (lambda s: s.points("a", CLOUD * 1j), "positions must hold real numbers"),
        (lambda s: s.points("a", CLOUD, values=[1, 2]), r"values must have shape \(2000\)"),
        (lambda s: s.points("a", CLOUD, colors=CLOUD), "colors"),
        (lambda s: s.points("a", CLOUD, radius=-1), "radius"),
        (lambda s: s.points("a", CORNERS, radius=[1, 1, np.nan, 1]), "^radius must be finite"),
        (lambda s: s.lines("a", CORNERS, radius=[1, 1, 1, 1]), "^radius must be one number"),
        (lambda s: s.points("a", CLOUD, colormap="jet"), "jet"),
        (lambda s: s.points("a", CLOUD, edges=[[0, 2000]]), r"edges\[0\] has 2000"),
        (lambda s: s.mesh("a", CORNERS, [[0, 1, 2], [0, 1, -1]]), r"faces\[1\] has -1"),
        (lambda s: s.mesh("a", CORNERS, [[0, 1, 2**32 + 2]]), r"faces\[0\] has 4294967298"),
        (lambda s: s.lines("a", CORNERS, [[0, 1.5]]), r"segments\[0\] has 1.5"),
        (lambda s: s.points("a", [[0, 0, 0]], colors=[[300, 0, 0]]), "largest is 300"),
        (lambda s: s.transform("a", np.ones((4, 4))), "matrix"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, message):
    scene = epipole.Scene()
    with pytest.raises(ValueError, match=message):
        call(scene)
    assert list(scene) == []


def test_a_colour_a_little_past_one_is_clipped():
    def drawn(**colours):
        return scene_of(CORNERS, radius=0.5, **colours).render(**QUICK).array

    rest = [[0.8, 0.4, 0.2]] * 3
    assert (drawn(colors=[[1.3, 0, 0], *rest]) == drawn(colors=[[1, 0, 0], *rest])).all()
    assert (drawn(colors=[[np.inf, 0, 0], *rest]) == drawn(colors=[[0.5] * 3, *rest])).all()
    assert (drawn(color=(1.01, 0.5, 0)) == drawn(color=(1, 0.5, 0))).all()
    with pytest.warns(UserWarning, match="reach 5.5, so they count up to 255"):
        drawn(colors=[[5.5, 0, 0], *rest])


def test_keywords_are_checked_and_messages_spell_them_as_python_does():
    with pytest.raises(TypeError, match="did you mean 'turntable'"):
        epipole.render("demo:shapes", turntabel=False)
    with pytest.raises(ValueError, match="^camera_zoom_factor: the zoom must be from"):
        epipole.render("demo:shapes", camera_zoom_factor=0)
    with pytest.raises(ValueError, match='add renderer="gpu"$'):
        epipole.render("demo:shapes", display="hogel", double_frustum=True)
    with pytest.warns(UserWarning, match="^frame_rate is unused"):
        epipole.render("demo:shapes", frame_rate=5, **QUICK)
    plain = epipole.render("demo:shapes", size="80x60", no_tone_mapping=True, aa="1")
    assert np.array_equal(
        plain, epipole.render("demo:shapes", size=np.array([80, 60]), tone_mapping=False, aa=1)
    )


def test_a_warning_points_at_the_users_line():
    with pytest.warns(UserWarning, match="dropped 1 .* point or line") as caught:
        scene_of(CORNERS + [[np.nan] * 3], edges=[[0, 1]])
    assert caught[0].filename == __file__


def test_too_many_pixels_to_keep_are_refused_at_the_first_frame():
    with pytest.raises(epipole.Error, match="^10000000000 pixels kept in memory"):
        epipole.render("demo:shapes", size=(100, 100), frames=1_000_000, cues="none")


def test_things_are_replaced_moved_and_removed():
    camera = {"camera_position": (0, -20, 0), "camera_focal_point": (0, 0, 0), **QUICK}
    expected = scene_of([[3, 0, 2]], radius=1, color="red").render(**camera)
    scene = scene_of()
    scene.points("arm/hand", CLOUD)
    scene.points("arm/hand", [[1, 0, 0]], radius=1, color=(255, 0, 0))
    scene.transform("arm/hand", [1, 0, 0])
    scene.transform("arm", [[0, 0, -1, 3], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
    scene.remove("cloud")
    assert np.abs(scene.render(**camera).array.astype(int) - expected.array).max() <= 1
    scene.remove("arm")
    assert list(scene) == []
    with pytest.raises(KeyError):
        scene.remove("arm")


def test_a_transform_of_a_mistyped_name_is_a_warning():
    scene = scene_of()
    scene.transform("clod", [1, 0, 0])
    with pytest.warns(UserWarning, match="'clod' moves nothing"):
        scene.render(**QUICK)


def test_an_animation_that_load_cannot_play_is_a_warning():
    path = "/usr/share/assimp/models/glTF2/simple_skin/simple_skin.gltf"
    with pytest.warns(UserWarning, match="one pose"):
        scene_of().load("skin", path, animation="0")


def test_gaps_and_nothing_are_drawn():
    scene = scene_of([])
    scene.lines("path", [[0, 0, 0], [1, 0, 0], [np.nan] * 3, [1, 1, 0], [1, 1, 1], [2, 1, 1]])
    assert scene.render(**QUICK).report["lines"] == 3
    with pytest.warns(UserWarning, match="dropped 1"):
        scene.points("cloud", np.ma.masked_equal(CORNERS + [[9, 9, 9]], 9))
    assert scene.render(**QUICK).report["points"] == 4


def test_a_display_gets_what_is_published():
    with scene_of() as scene:
        address = scene.serve("tcp://127.0.0.1:0")
        scene.mesh("m", CORNERS, FACES)
        scene.publish(reframe=True)
        assert np.array_equal(epipole.render(address, size=(80, 60)), scene.render(size=(80, 60)))
    with pytest.raises(epipole.Error, match="serve"):
        scene.publish()


def test_the_example_streams_moving_particles():
    example = ROOT / "examples/particles.py"
    assert len(example.read_text().splitlines()) < 30
    words = [sys.executable, "-B", example, "tcp://127.0.0.1:0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as host:
        try:
            address = host.stdout.readline().split()[-1]
            report = command("render", address, "--frames=2", "--size=200x150", "-o", "%d.png")
        finally:
            host.kill()
    assert report["points"] == 20_000
    assert not np.array_equal(read("0.png"), read("1.png"))


def test_other_threads_run_and_ctrl_c_stops_a_long_render():
    def interrupt():
        while not os.path.exists("0.png"):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    scene = scene_of()
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        scene.render("%d.png", frames=100_000, turntable=True, **QUICK)
    # Within one frame too: it would take far longer than the test is given.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        scene_of(np.tile(CLOUD, (50, 1)), radius=3).render(display="lkg-go", aa=8, cues="none")
    assert scene.render(**QUICK).array.shape == (60, 80, 4)


def test_the_interpreter_ends_while_a_daemon_thread_draws():
    script = """
import epipole, threading
scene = epipole.Scene()
scene.points("a", [[0, 0, 0], [1, 1, 1]])
drawn = threading.Event()
def draw():
    while True:
        scene.render(size=(48, 48))
        drawn.set()
threading.Thread(target=draw, daemon=True).start()
drawn.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_no_output_replaces_a_file_that_a_model_came_from():
    pathlib.Path("m.obj").write_text(
        "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    pathlib.Path("m.mtl").write_text("newmtl a\nmap_Kd skin.png\n")
    for name in ("skin.png", "f1.png"):
        Image.new("RGB", (2, 2), "red").save(name)
    scene = epipole.Scene()
    scene.load("m", "m.obj")
    for write in (lambda: scene.render("skin.png", force=True, **QUICK),
                  lambda: scene.render(**QUICK).save("skin.png"),
                  lambda: epipole.render("m.obj", "skin.png", **QUICK),
                  lambda: epipole.render("m.obj", **QUICK).save("skin.png")):
        with pytest.raises(ValueError, match="both an input and the output"):
            write()
    with pytest.raises(epipole.Error, match="f1.png is there already"):
        scene.render("f%d.png", frames=2, **QUICK)
    assert read("skin.png").shape == read("f1.png").shape == (2, 2, 4)


def test_resume_tells_arrays_apart():
    def run(points):
        scene = epipole.Scene()
        scene.points("cloud", points)
        return scene.render("f%d.png", frames=3, turntable=True, resume=True, **QUICK).report

    assert [run(CLOUD)["skipped"] for _ in range(2)] == [0, 3]
    with pytest.raises(epipole.Error, match="other inputs"):
        run(CLOUD[1:])


def test_a_photo_of_arrays_is_its_own_middle_view_and_its_wall_moves():
    colors = np.random.default_rng(1).integers(0, 256, (60, 80, 3))
    distance = np.full((60, 80), 4.0)
    distance[15:45, 20:60] = 1
    distance[:2] = 0
    scene = epipole.Scene()
    scene.photo("it", colors, distance=distance)
    quilt = scene.render(display="quilt", grid="3x1", size=(80, 60), depth=1).array[..., :3]
    left, middle = quilt[:, :80].astype(int), quilt[:, 80:160].astype(int)
    assert np.abs(middle - colors).max() <= 1
    assert np.abs(left - middle)[20:40, 25:55].max() <= 1
    assert np.abs(left - middle)[:10].mean() > 30
    with pytest.raises(ValueError, match="either distance or nearness"):
        scene.photo("it", colors)


def test_a_volume_of_any_layout_is_the_command_lines_for_its_file():
    x, y, z = np.mgrid[-1:1:20j, -1:1:24j, -1:1:16j]
    values = (1000 * np.exp(-9 * ((x - 0.4) ** 2 + 3 * y**2 + (z + x) ** 2))).astype(np.int16)
    header = b"NRRD0004\ntype: short\nsizes: 20 24 16\nencoding: raw\nspace: LPS\n"
    header += b"space directions: (1,0,0) (0,1,0) (0,0,2)\n\n"
    pathlib.Path("a.nrrd").write_bytes(header + values.tobytes("F"))
    expected = epipole.render("a.nrrd", iso_value=300, **QUICK).array.astype(int)
    assert expected.std() > 30
    scene = epipole.Scene()
    for array in np.asfortranarray(values), values.astype(">f8"), values.tolist():
        scene.volume("it", array, spacing=(1, 1, 2), iso_value=300)
        assert np.abs(scene.render(**QUICK).array - expected).mean() < 3
    with pytest.raises(ValueError, match="values must have shape"):
        scene.volume("it", values[0])


def test_a_splat_has_its_turn_colour_and_opacity():
    scene = epipole.Scene(up="y")
    upright = [[0.5**0.5, 0, 0, 0.5**0.5]]
    scene.splats("it", [[0, 0, 0]], [[1, 0.2, 0.2]], [[0, 1, 0]], rotations=upright,
                 opacities=[0.5])
    green = scene.render(size=(61, 61), background="black", camera_position=(0, 0, 9)).array[..., 1]
    assert abs(green[30, 30] - 127.5) < 1
    assert green[18, 30] > 60 > 5 > green[30, 18]
    with pytest.raises(ValueError, match="logit"):
        scene.splats("it", [[0, 0, 0]], [[-3, -3, -3]], [[0, 1, 0]])


def test_a_volume_mesh_shows_its_surface_and_a_saved_scene_gives_the_same_bytes():
    meshio = pytest.importorskip("meshio")
    points = np.indices((4, 4, 4)).reshape(3, -1).T
    first = np.arange(64).reshape(4, 4, 4)[:-1, :-1, :-1].reshape(-1, 1)
    cubes = {"hexahedron": first + [0, 16, 20, 4, 1, 17, 21, 5]}
    scene = epipole.Scene()
    scene.add("a", meshio.Mesh(points, cubes, cell_data={"v": [first * [3, 4, 0]]}))
    scene.label("corner", (3, 3, 3))
    picture = scene.render(size=(200, 150), caption="A")
    assert picture.report["triangles"] == 6 * 9 * 2
    assert picture.report["legend"]["title"] == "v"
    assert picture.report["legend"]["range"] == [0, 210]
    scene.save("a.scene.json", caption="A")
    assert np.array_equal(epipole.render("a.scene.json", size=(200, 150)).array, picture.array)
    assert scene._repr_html_().startswith("<iframe sandbox")


def test_a_pandas_table_gives_the_picture_of_its_own_csv_file():
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame(CLOUD[:60] * [1e-7, 1, 1e9], columns=["a (m)", 'b, "c"', 3])
    table["kind"] = pandas.Categorical(["x,y", 'say "hi"', None] * 20)
    table["count"] = pandas.array([*range(59), None], "Int64")
    table.to_csv("a.csv", index=False)
    for color_by in "kind", "count":
        options = {"color_by": color_by, "columns": [1, 2, 3]}
        scene = epipole.Scene()
        scene.add("a", table, **options)
        expected = epipole.render("a.csv", size=(200, 150), **options)
        assert np.array_equal(scene.render(size=(200, 150)).array, expected.array)
    with pytest.raises(ValueError, match="^DataFrame.csv: unknown column"):
        scene.add("a", table, color_by="kine", columns=[1, 2, 3])


def test_a_mesh_with_the_fields_of_trimesh_keeps_the_colours_of_its_faces():
    visual = types.SimpleNamespace(kind="face", face_colors=np.uint8([[255, 0, 0], [0, 0, 255]]))
    scene = epipole.Scene(up="y")
    scene.add("a", types.SimpleNamespace(
        vertices=[[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], faces=[[0, 1, 2], [0, 2, 3]],
        visual=visual))
    red, _, blue, _ = scene.render(background="black", aa=1, **QUICK).array.T > 100
    assert red.sum() > 300 and blue.sum() > 300 and not (red & blue).any()


def test_faces_between_cells_of_different_kinds_are_no_part_of_the_surface():
    meshio = pytest.importorskip("meshio")
    points = [*np.indices((2, 2, 2)).reshape(3, -1).T, [0.5, 0.5, 2], [0.5, -1, 2]]
    cells = [("hexahedron", [[0, 4, 6, 2, 1, 5, 7, 3]]), ("pyramid", [[1, 5, 7, 3, 8]]),
             ("tetra", [[8, 1, 5, 9]])]
    scene = epipole.Scene()
    scene.add("a", meshio.Mesh(points, cells, cell_data={"v": [[1], [2], [7]]}))
    report = scene.render(**QUICK).report
    assert (report["triangles"], report["legend"]["range"]) == (5 * 2 + 3 + 3, [1, 7])
    with pytest.raises(ValueError, match="no index of the 10 points"):
        scene.add("a", meshio.Mesh(points, [("tetra", [[0, 1, 2, 10]])]))


def test_a_pandas_table_may_have_numbers_for_names_and_for_categories():
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame(np.arange(18).reshape(6, 3) % 7, columns=[5, 4, 6])
    table["cylinders"] = pandas.Categorical([4, 6, 8] * 2, [8, 6, 4])
    scene = epipole.Scene()
    scene.add("a", table, color_by="cylinders")
    report = scene.render(**QUICK).report
    assert report["points"] == 6
    assert report["legend"]["categories"]["8"] == "#4e79a7"


def test_a_photos_levels_count_by_their_type():
    for level in np.uint8(64), np.uint16(64 * 257), np.float32(64 / 255):
        scene = epipole.Scene()
        scene.photo("a", np.full((30, 40, 3), level), distance=np.ones((30, 40)))
        assert scene.render(size=(40, 30)).array[15, 20, 0] == 64
    with pytest.raises(ValueError, match="^colors must"):
        scene.photo("a", [[[0, 0, 0]], [[0, 0]]], distance=np.ones((2, 1)))
