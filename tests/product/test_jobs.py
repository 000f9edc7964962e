"""A frame or a piece belongs to one job, whatever is killed, resumed or joined."""

import json
import os
import pathlib
import random
import shutil
import subprocess
import time

import pytest
from PIL import Image

SMALL = ("--size", "48x36", "--cues", "none", "--turntable")
FRAMES = 12
# The small triangle shows in only a few frames of a turn.
MODELS = ["v -1 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 4 3\nf 4 2 3\n" + extra
          for extra in ("", "v 0 .2 -.01\nv .1 .2 -.01\nv 0 .3 -.01\nf 5 6 7\n")]


@pytest.fixture(autouse=True)
def model(in_a_folder):
    pathlib.Path("m.obj").write_text(MODELS[0])


def job(output, *words, frames=FRAMES):
    return ("render", "m.obj", *SMALL, "--frames", str(frames), "-o", output, *words)


def start(words):
    return subprocess.Popen([os.environ["EPIPOLE"], *words], stderr=subprocess.PIPE, text=True)


def pixels_of(path):
    if not str(path).endswith(".mkv"):
        return Image.open(path).tobytes()
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-"])


def files_in(folder):
    return {path.name: path.read_bytes() for path in pathlib.Path(folder).iterdir()}


@pytest.mark.parametrize("output", ["f%d.png", "f%d.jpg"])
def test_resume_keeps_no_frame_of_other_inputs_or_options(epipole, output):
    pathlib.Path("m.obj").write_text("mtllib m.mtl\n" + MODELS[0])
    pathlib.Path("m.mtl").write_text("newmtl a\nKd 1 0 0\n")
    epipole(*job(output))
    assert f"kept {FRAMES} " in epipole(*job(output, "--resume", "--threads", "1")).stderr
    before = files_in(".")
    for option in (("--aa", "1"), ("--up", "z"), ("--size", "48x37"), ("--frames", "6")):
        assert "other inputs or options" in epipole(*job(output, "--resume", *option)).stderr
    assert files_in(".") == before
    pathlib.Path("m.mtl").write_text("newmtl a\nKd 1 0 0.01\n")
    assert "other inputs or options" in epipole(*job(output, "--resume")).stderr
    # A job that has begun to replace another's frames may go on.
    epipole(*job(output, "--shard", "1/3"))
    assert "kept 4 " in epipole(*job(output, "--resume")).stderr


def test_what_another_job_has_left_in_a_sequence_is_named(epipole):
    epipole(*job("f%d.png"))
    assert "f6.png and any after it" in epipole(*job("f%d.png", frames=6)).stderr
    assert "f1.png is another job's" in epipole(*job("f%d.png", "--shard", "1/2")).stderr
    os.mkdir("views")
    views = ("render", "m.obj", "--display", "views", "--size", "8x8", "-o", "views/a.png")
    epipole(*views)
    assert "a_view04.png and any after it" in epipole(*views, "--grid", "4x1").stderr
    assert "different jobs" in epipole("repack", "views").stderr


def test_join_keeps_a_users_file_that_has_taken_the_default_name(epipole):
    for shard in ("1/2", "2/2"):
        epipole(*job(".mkv", "--shard", shard))
    pathlib.Path("m.mkv").write_text("the user's")
    assert "--force" in epipole("join", "m.mkv").stderr
    assert pathlib.Path("m.mkv").read_text() == "the user's"


def test_a_job_can_move_to_another_folder(epipole):
    epipole(*job("a.mkv", "--shard", "1/2"))
    os.mkdir("other")
    for name in ("m.obj", "a.mkv.parts"):
        shutil.move(name, "other")
    words = [word.replace("m.obj", os.path.abspath("other/m.obj")) for word in job("other/a.mkv")]
    assert "kept 6 " in epipole(*words, "--resume").stderr


def test_join_names_what_the_latest_job_lacks_and_no_job_loses_its_work(epipole):
    for shard in ("1/2", "2/2"):
        epipole(*job("a.mkv", "--shard", shard))
    first = files_in("a.mkv.parts")
    assert "a.mkv.parts holds" in epipole(*job("a.mkv", "--shard", "1/2", "--aa", "1")).stderr
    assert "6 of 12 pieces are missing, from 000001.png" in epipole("join", "a.mkv").stderr
    assert "a.mkv.parts holds" in epipole(*job("a.mkv", frames=2)).stderr
    assert files_in("a.mkv.parts") == first
    assert epipole("join", "a.mkv.parts").returncode == 0
    epipole(*job("fresh.mkv"))
    assert pixels_of("a.mkv") == pixels_of("fresh.mkv")


def test_pieces_that_are_copied_together_from_two_jobs_do_not_join(epipole):
    epipole(*job("a.mkv", "--shard", "1/2"))
    epipole(*job("b.mkv", "--shard", "2/2", "--light-intensity", "1.001"))
    shutil.copytree("b.mkv.parts", "a.mkv.parts", dirs_exist_ok=True)
    assert "6 of 12 pieces are missing or of another job" in epipole("join", "a.mkv").stderr


def test_jobs_at_once_do_not_break_each_other(epipole):
    jobs = [start(job("a.mkv", *words, frames=40)) for words in ((), (), ("--aa", "1"))]
    for one in jobs:
        assert (one.communicate()[1], one.returncode)[1] == 0
    assert sorted(os.listdir()) == ["a.mkv", "m.obj"]


@pytest.mark.parametrize("variables, frames", [
    ("PROCID=0 NTASKS=4 JOB_ID=7", range(12)),
    ("PROCID=1 NTASKS=8 STEP_NUM_TASKS=4", [1, 5, 9]),
    ("PROCID=0 NTASKS=4 ARRAY_TASK_ID=1 ARRAY_TASK_MIN=0 ARRAY_TASK_MAX=1 ARRAY_TASK_COUNT=2",
     range(1, 12, 2)),
    ("ARRAY_TASK_ID=5 ARRAY_TASK_MIN=1 ARRAY_TASK_MAX=5 ARRAY_TASK_STEP=2 ARRAY_TASK_COUNT=3",
     [2, 5, 8, 11]),
    ("ARRAY_TASK_ID=1 ARRAY_TASK_MIN=1 ARRAY_TASK_MAX=5 ARRAY_TASK_STEP=1 ARRAY_TASK_COUNT=3",
     None),
])
def test_slurm_gives_all_frames_or_a_share_that_is_stated(epipole, monkeypatch, variables, frames):
    for variable in variables.split():
        monkeypatch.setenv(*("SLURM_" + variable).split("="))
    done = epipole(*job("f%d.png", "--shard", "auto", "--json"))
    if frames is None:
        assert "no gaps" in done.stderr
        return
    assert json.loads(done.stdout)["outputs"] == [f"f{i}.png" for i in frames]
    assert (f"did {len(frames)} of the job's 12 frames" in done.stderr) == (len(frames) < 12)


# For each way to name the output: the name, its options, and the files that it should make.
OUTPUTS = [
    (".mkv", ("--frames", "12"), ["m_render.mkv"]),
    (".png", ("--frames", "12"), [f"m_render_{i:04}.png" for i in range(12)]),
    ("f%d.jpg", ("--frames", "12"), [f"f{i}.jpg" for i in range(12)]),
    ("still.png", ("--frames", "1"), ["still.png"]),
]
FOREIGN = ["m.mkv", "m_0007.png", "f12.jpg", "still.png.parts/000000.png", ".epipole-mine.part"]


@pytest.mark.parametrize("seed", range(4))
def test_random_jobs_kills_resumes_and_joins(epipole, seed):
    dice = random.Random(seed)
    foreign = {name: dice.randbytes(99) for name in FOREIGN}
    os.mkdir("still.png.parts")
    for name, data in foreign.items():
        pathlib.Path(name).write_bytes(data)
    output, options, files = OUTPUTS[seed]
    variants = [(model, colour) for model in MODELS for colour in ("red", "blue")]

    def words_for(variant, name=output):
        pathlib.Path("m.obj").write_text(variant[0])
        return ("render", "m.obj", *SMALL, *options, "--color", variant[1], "-o", name)

    def pixels(names):
        return [pixels_of(name) for name in names]

    os.mkdir("fresh")
    fresh = {}
    for variant in variants:
        name = "fresh/" + ("%d" if len(files) > 1 else "a") + os.path.splitext(files[0])[1]
        done = epipole(*words_for(variant, name), "--json")
        fresh[variant] = pixels(json.loads(done.stdout)["outputs"])
    assert len({tuple(frames) for frames in fresh.values()}) > 1

    checked = 0
    variant = variants[0]
    for _ in range(40):
        variant = dice.choice(variants) if dice.random() < 0.3 else variant
        words = words_for(variant) + (("--resume",) if dice.random() < 0.6 else ())
        action = dice.choice(["run", "shard", "shard", "shard", "kill", "join"])
        if action == "run":
            done = epipole(*words)
            if done.returncode == 0:
                assert pixels(files) == fresh[variant]
                checked += 1
            else:
                assert "other inputs or options" in done.stderr
        elif action == "shard":
            epipole(*words, "--shard", f"{dice.randint(1, 2)}/2")
        elif action == "kill":
            with start(words) as doomed:
                time.sleep(dice.uniform(0.02, 0.15))
                doomed.kill()
        elif len(files) == 1:
            done = epipole("join", files[0])
            if done.returncode == 0:
                assert pixels(files) in fresh.values()
            else:
                assert "pieces" in done.stderr.splitlines()[-1]
        assert {name: pathlib.Path(name).read_bytes() for name in foreign} == foreign
    assert checked > 0
