"""These tests use the built program as a user does. EPIPOLE is its path."""

import json
import os
import pathlib
import resource
import subprocess

import pytest


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def root():
    return pathlib.Path(__file__).parents[2]


@pytest.fixture
def epipole():
    """Runs it. A crash, a hang, or an error of several lines fails the test."""

    def run(*words, megabytes=None, seconds=120):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            if megabytes:
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

        done = subprocess.run(
            [os.environ["EPIPOLE"], *map(str, words)], capture_output=True, text=True,
            errors="replace", preexec_fn=cap, timeout=10 * seconds, check=False,
        )
        assert done.returncode in (0, 1, 2), (words, done.returncode, done.stderr)
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "warning: " not in line]
            assert len(errors) == 1 and errors[0].startswith("epipole: "), (words, done.stderr)
        return done

    return run


@pytest.fixture
def render(epipole):
    """Draws a small a.png. Returns the report, or the message if it is to fail."""

    def run(*arguments, fails=False):
        done = epipole("render", "--size", "400x300", "-o", "a.png", "--json", *arguments)
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr if fails else json.loads(done.stdout)

    return run
