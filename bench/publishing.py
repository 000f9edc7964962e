"""Times a simulation that publishes 100,000 moving points 60 times a second to one display.

Usage: PYTHONPATH=build/python python3 bench/publishing.py build/bin/epipole
"""

import json
import subprocess
import sys
import tempfile
import time

import numpy as np

import epipole

TARGET_MS = 2


def main(program: str) -> int:
    points = np.random.default_rng(1).normal(size=(100_000, 3))
    scene = epipole.Scene()
    scene.points("cloud", points)
    address = scene.serve("tcp://127.0.0.1:0")
    times = []
    with tempfile.TemporaryDirectory() as folder:
        words = [program, "record", address, "--seconds", "4", "--json", "-o", f"{folder}/a.eprec"]
        with subprocess.Popen(words, stdout=subprocess.PIPE) as display:
            start = time.perf_counter()
            for frame in range(300):
                points[:, frame % 3] *= 1.0001
                before = time.perf_counter()
                scene.points("cloud", points)
                between = time.perf_counter()
                scene.publish()
                times.append((between - before, time.perf_counter() - between))
                time.sleep(max(start + (frame + 1) / 60 - time.perf_counter(), 0))
            rate = 300 / (time.perf_counter() - start)
            received = json.loads(display.communicate()[0])["frames"]
    update, publish = 1000 * np.transpose(times)
    print(f"{rate:.1f} frames a second; the display got {received} in 4 s")
    for name, spent in (("points()", update), ("publish()", publish), ("both", update + publish)):
        print(f"{name:10} median {np.median(spent):.2f} ms, 95% {np.percentile(spent, 95):.2f} ms")
    return 0 if np.median(update + publish) < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
