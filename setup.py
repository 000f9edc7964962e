"""Tells scikit-build what to ask of CMake. The rest is in pyproject.toml."""

import sys

from skbuild import setup

setup(
    packages=["epipole"],
    package_dir={"": "python"},
    package_data={"epipole": ["py.typed", "*.pyi"]},
    cmake_args=[
        "-DEPIPOLE_PYTHON=ON",
        "-DEPIPOLE_PROGRAM=OFF",
        f"-DPython_EXECUTABLE={sys.executable}",
    ],
)
