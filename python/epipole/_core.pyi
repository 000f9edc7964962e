from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

version: str

OptionValue = bool | float | bytes | list[float] | list[bytes] | dict[bytes, bytes]
Keywords = dict[str, OptionValue]


class Error(RuntimeError):
    ...


class Thing:
    @property
    def radius(self) -> float: ...
    def moved(self, rows: Sequence[float]) -> Thing: ...


class Image:
    def png(self) -> bytes: ...
    def save(self, path: bytes, inputs: list[bytes]) -> None: ...


class Host:
    def __init__(self, address: str, key: bytes, allowed: list[bytes], insecure: bool) -> None: ...
    @property
    def address(self) -> str: ...
    def reframe(self) -> None: ...
    def publish(self, things: list[Thing], up: str) -> int: ...


def check_up(up: str) -> None: ...


def make(
    kind: str,
    up: str,
    positions: NDArray[Any],
    indices: NDArray[Any] | None,
    colors: NDArray[Any] | None,
    color_scale: float,
    values: NDArray[Any] | None,
    normals: NDArray[Any] | None,
    radii: NDArray[Any] | None,
    radius: float | None,
    colormap: str,
    color_range: tuple[float, float] | None,
    color: str | None,
    metallic: float | None,
    roughness: float | None,
    opacity: float,
    legend: str,
) -> Thing: ...
def label(text: str, position: Sequence[float], things: list[Thing]) -> Thing: ...
def load(inputs: list[bytes], options: Keywords, up: str) -> tuple[Thing, list[bytes]]: ...
def photo(colors: NDArray[Any], nearness: NDArray[Any], up: str) -> Thing: ...
def volume(values: NDArray[Any], type: str, rows: Sequence[float], options: Keywords) -> Thing: ...
def splats(items: NDArray[Any], degree: int, harmonics: NDArray[Any]) -> Thing: ...


def render(
    inputs: list[bytes], options: Keywords, things: list[Thing], files: list[bytes], keep: bool
) -> tuple[str, list[Image], list[bytes]]: ...
def advise(inputs: list[bytes], options: Keywords, things: list[Thing]) -> str: ...
def save(path: bytes, options: Keywords, things: list[Thing]) -> None: ...
def read(path: bytes) -> Image: ...
def displays() -> dict[str, str]: ...
