"""Holds `epipole ar composite` against Blender's Cycles, and against the flicker of real clips.

Usage: check.py EPIPOLE FOLDER [DATA]. What Blender has drawn is kept in FOLDER. DATA is the folder
of the tests' shared files. It exits with 1 if a figure misses its aim.
"""

import json
import pathlib
import subprocess
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage  # type: ignore[import]

Pictures = NDArray[Any]
BOARD = "charuco:5x7:0.035:0.026:5x5_100"
FRAMES = 30
SHARED = {"frames": FRAMES, "true_frames": [2, FRAMES - 2], "colour": [0.55, 0.3, 0.12]}
SETS: dict[str, dict[str, Any]] = {
    "sun, moving camera": {
        "towards": [0.62, 0.38, 0.686], "radius": 0.3, "distance": None, "swing": 24,
        "lamp_colour": [1, 0.93, 0.8], "sky": [0.13, 0.17, 0.26], "skin": [0.6, 0.36, 0.27],
    },
    "lamp, still camera": {
        "towards": [-0.5, -0.3, 0.812], "radius": 7, "distance": 3, "swing": 0,
        "lamp_colour": [1, 0.85, 0.65], "sky": [0.22, 0.19, 0.15], "skin": [0.2, 0.1, 0.06],
    },
}
CLIPS = {
    "video/static_table.mp4": "--pose 0.25,8 --position=-0.32,-0.9 --size 0.2",
    "video/static_webcam_person.mkv": "--pose 0.4,20 --position=0.3,0",
    "video/face_frontal.mp4": "--pose 0.4,30 --position=-0.3,0",
    "video/face_moving.mp4": "--pose 0.4,30 --position=-0.2,0",
    "markers/aruco_table_video/chessboard.avi": "--marker 34mm",
    "markers/aruco_handheld/video.avi": "--marker 50mm",
}


def run(*words: object, given: bytes | None = None) -> bytes:
    command = [str(word) for word in words]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def read(path: pathlib.Path, frames: int = 60) -> Pictures:
    """Returns frames of RGBA from 0 to 255."""
    raw = run("ffmpeg", "-i", path, "-frames", frames, "-c:v", "pam", "-pix_fmt", "rgba",
              "-fps_mode", "passthrough", "-f", "image2pipe", "-")
    words = raw[:80].split()
    width, height, head = int(words[2]), int(words[4]), raw.index(b"ENDHDR\n") + 7
    rows = np.frombuffer(raw, np.uint8).reshape(-1, head + 4 * width * height)
    return rows[:, head:].reshape(-1, height, width, 4).astype(np.float32)


def linear(levels: Pictures) -> Pictures:
    parts = levels[..., :3] / 255
    return np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)


def encoded(light: Pictures) -> Pictures:
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def drift(frame: int) -> Pictures:
    """The exposure falls by nearly a stop, and the white balance turns blue."""
    part = frame / (FRAMES - 1)
    return np.array([1.15 - 0.55 * part, 1.15 - 0.5 * part, 1.15 - 0.4 * part], np.float32)


def film(place: pathlib.Path, settings: dict[str, Any]) -> None:
    if (place / "clip.mp4").exists():
        return
    place.mkdir(parents=True, exist_ok=True)
    run(epipole, "ar", "marker", "-o", place / "board.png")
    run(epipole, "ar", "marker", "light-card", "-o", place / "card.png")
    job = json.dumps({**SHARED, **settings, "folder": str(place)})
    script = pathlib.Path(__file__).with_name("film.py")
    run("blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P", script, "--", job)
    random = np.random.default_rng(1)
    frames = [
        encoded(linear(frame) * drift(i)) + random.normal(0, 2.5, (540, 960, 3))
        for i, frame in enumerate(read(place / "empty_%02d.png"))
    ]
    run("ffmpeg", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "960x540", "-r", 30, "-i", "-",
        "-pix_fmt", "yuv420p", "-c:v", "libx264", "-crf", 23, place / "clip.mp4",
        given=np.clip(np.round(frames), 0, 255).astype(np.uint8).tobytes())


def composite(stem: pathlib.Path, *words: object) -> tuple[Any, Pictures, Pictures]:
    """Returns the report, the frames and the matte."""
    output = stem.with_suffix(".mkv")
    report = run(epipole, "ar", "composite", *words, "-o", output, "--passes", output, "--json",
                 "--no-cache", "--frames", 60)
    return json.loads(report), read(output), read(stem.with_name(stem.name + "_matte.mkv"))[..., 0]


def against_cycles(name: str, settings: dict[str, Any]) -> bool:
    place = folder / name.split(",")[0]
    film(place, settings)
    colour = ",".join(str(part) for part in encoded(np.array(SHARED["colour"])) / 255)
    words = [place / "model.obj", "--footage", place / "clip.mp4", "--marker", BOARD, "--up", "y",
             "--true-scale", "--turn", 0, "--colour", colour, "--roughness", 0.5]
    report, frames, matte = composite(place / "ours", *words)
    whole = composite(place / "unhidden", *words, "--no-occlusion")[2] > 250
    towards = np.array(settings["towards"]) / np.linalg.norm(settings["towards"])
    degrees = np.degrees(np.arccos(towards @ report["lamp"]["towards"]))
    hidden, covered = whole & (matte < 128), whole & (read(place / "hand_%02d.png")[..., 3] > 127)
    overlap = (hidden & covered).sum() / (hidden | covered).sum()
    errors = []
    for i in (2, FRAMES - 2):
        true = (linear(read(place / f"true_{i:02}.png")[0]) * drift(i))[whole[i]].mean(0)
        errors.append(np.abs(linear(frames[i])[whole[i]].mean(0) / true - 1).max())
    met = degrees < 5 and overlap > 0.9 and max(errors) < 0.1
    print(f"| {name} | {degrees:.1f} | {overlap:.1%} | {errors[0]:.1%} | {errors[1]:.1%} |"
          + ("" if met else " MISSED"))
    return bool(met)


def flicker(frames: Pictures, where: NDArray[np.bool_], shifts: Pictures) -> float:
    """Returns the mean change from frame to frame in the plain places, which move by `shifts`.

    If they move, their shading changes as well, so the smooth part of the change is left out.
    So are clipped pixels, which have no noise.
    """
    total = count = 0.0
    for i in range(1, len(frames)):
        now = frames[i, ..., :3]
        step = now - np.roll(frames[i - 1, ..., :3], np.round(shifts[i]).astype(int), (0, 1))
        if shifts.any():
            step -= ndimage.uniform_filter(step, (5, 5, 1))
        change = np.abs(step).mean(2)
        edges = ndimage.morphological_gradient(ndimage.uniform_filter(now[..., 1], 3), 5) >= 12
        if shifts.any():
            edges = ndimage.maximum_filter(edges, 9)
        used = where[i] & ~edges & (change < 14) & (now.max(2) <= 250)
        total, count = total + change[used].sum(), count + used.sum()
    return total / count


def against_surroundings(name: str, options: str) -> bool:
    stem = folder / pathlib.Path(name).stem
    _, frames, matte = composite(
        stem, folder / "sun/model.obj", "--up", "y", "--footage", data / name, *options.split()
    )
    rows, columns = np.nonzero((matte > 250).any(0))
    near = np.s_[:, max(rows.min() - 50, 0):rows.max() + 50,
                 max(columns.min() - 50, 0):columns.max() + 50]
    solid = matte[near] > 250
    middles = [ndimage.center_of_mass(one) if one.any() else (0, 0) for one in solid]
    shifts = np.diff(middles, axis=0, prepend=[middles[0]]) * ("--marker" in options)
    model = ndimage.minimum_filter(solid, (1, 9, 9))
    ring = ndimage.maximum_filter(solid, (1, 81, 81)) & ~ndimage.maximum_filter(solid, (1, 15, 15))
    own = flicker(frames[near], model, shifts)
    around = flicker(read(data / name)[near], ring, shifts)
    met = 1 / 1.5 <= own / around <= 1.5
    print(f"| {name} | {own:.2f} | {around:.2f} | {own / around:.2f} |"
          + ("" if met else " MISSED"))
    return met


epipole, folder = pathlib.Path(sys.argv[1]).resolve(), pathlib.Path(sys.argv[2]).resolve()
print("| Set | Light, degrees off | Mask's overlap | Colour off, bright | Colour off, dim |")
print("|---|--:|--:|--:|--:|")
results = [against_cycles(*entry) for entry in SETS.items()]
if len(sys.argv) > 3:
    data = pathlib.Path(sys.argv[3])
    print("\n| Clip | Model's flicker | Surroundings' | Ratio |\n|---|--:|--:|--:|")
    results += [against_surroundings(*entry) for entry in CLIPS.items()]
sys.exit(0 if all(results) else 1)
