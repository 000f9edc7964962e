"""Streams particles in the Lorenz attractor. Watch with `epipole view tcp://127.0.0.1:5557`."""

import sys
import time

import numpy as np

import epipole

points = np.random.default_rng(1).normal([0, 0, 25], 10, size=(20_000, 3))
scene = epipole.Scene()

for step in range(10**9):
    x, y, z = points.T
    velocity = np.column_stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])
    points += 0.004 * velocity
    if step < 500:  # Displays fit their camera to the first frame, so the shape forms before it.
        continue
    speed = np.linalg.norm(velocity, axis=1)
    scene.points("particles", points, values=speed, color_range=(0, 250), radius=0.15)
    if step == 500:
        print("serving on", scene.serve(*sys.argv[1:2]), flush=True)
    scene.publish()
    time.sleep(1 / 60)
