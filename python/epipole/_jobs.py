"""Runs the library's jobs, with their options as keyword arguments."""

from __future__ import annotations

import base64
import html
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import AdviceOptions, RenderOptions

Path = str | os.PathLike[str]


def _text(value: object) -> bytes:
    text = os.fsencode(value if isinstance(value, (str, bytes, os.PathLike)) else str(value))
    if b"\0" in text:
        raise ValueError("an option or a path has a null character")
    return text


def _is_list(value: object) -> bool:
    return np.iterable(value) and not isinstance(value, (str, bytes))


def _field(name: object, value: Any) -> bytes:
    """Writes one value of a mapping, such as a display's field."""
    parts = value if _is_list(value) else [value]
    return (b"x" if name in ("size", "grid") else b",").join(map(_text, parts))


def _value(name: str, value: Any) -> _core.OptionValue:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        return {_text(key): _field(key, part) for key, part in value.items()}
    parts = list(value) if _is_list(value) else [value]
    if not any(map(_text, parts)):
        raise ValueError(f"{name} is empty")
    if not _is_list(value):
        return _text(value)
    if all(isinstance(part, Real) for part in parts):
        return [float(part) for part in parts]
    return [_text(part) for part in parts]


def keywords_of(options: Mapping[str, object]) -> dict[str, _core.OptionValue]:
    """Gives the options as the types that the library takes. None stands for the default."""
    given = {"as" if name == "as_" else name: value for name, value in options.items()}
    return {name: _value(name, value) for name, value in given.items() if value is not None}


def paths_of(inputs: Path | Sequence[Path]) -> list[bytes]:
    paths = [inputs] if isinstance(inputs, (str, os.PathLike)) else inputs
    return [_text(os.fspath(path)) for path in paths]


class Picture:
    """What was drawn. A notebook shows it, and NumPy takes it for an array."""

    def __init__(self, report: str, images: list[_core.Image], inputs: list[bytes]) -> None:
        #: As `epipole render --json` prints it.
        self.report: dict[str, Any] = json.loads(report)
        #: The files that were written.
        self.outputs: list[str] = self.report["outputs"]
        self._images = images
        self._inputs = inputs

    def _stills(self) -> list[str]:
        endings = (".png", ".jpg", ".jpeg", ".exr")
        return [name for name in self.outputs if name.lower().endswith(endings)]

    @cached_property
    def array(self) -> NDArray[np.uint8]:
        """sRGB with alpha, top row first: (height, width, 4), or a stack if there are several."""
        images = self._images or [_core.read(os.fsencode(name)) for name in self._stills()]
        if not images:
            raise ValueError("it was written as a video or not at all; render with no output")
        arrays = [np.asarray(image) for image in images]
        return arrays[0] if len(arrays) == 1 else np.stack(arrays)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.astype(dtype or np.uint8, copy=bool(copy))

    def save(self, path: Path) -> None:
        """Writes one picture as PNG or JPEG, but never over a file that it was drawn from."""
        if len(self._images) != 1:
            raise ValueError("save() is for one picture in memory; give render() an output")
        self._images[0].save(os.fsencode(path), self._inputs)

    def _repr_png_(self) -> bytes | None:
        if self._images:
            return self._images[len(self._images) // 2].png()
        width, height = self.report["picture_size"]
        stills = self._stills()
        if not stills or width * height > 100_000_000:
            return None
        return _core.read(os.fsencode(stills[len(stills) // 2])).png()

    def _repr_html_(self) -> str | None:
        kind = os.path.splitext(self.outputs[0])[1][1:].lower() if self.outputs else ""
        if kind not in ("mp4", "webm", "gif") or os.path.getsize(self.outputs[0]) > 50_000_000:
            return None
        with open(self.outputs[0], "rb") as file:
            data = base64.b64encode(file.read()).decode()
        if kind == "gif":
            return f'<img alt="{html.escape(self.outputs[0])}" src="data:image/gif;base64,{data}">'
        source = f"data:video/{kind};base64,{data}"
        return f'<video controls loop style="max-width:100%" src="{source}"></video>'

    def __repr__(self) -> str:
        width, height = self.report["picture_size"]
        return f"<Picture of {width}x{height}, with {', '.join(self.report['methods'])}>"


def run_render(
    inputs: Path | Sequence[Path],
    things: list[_core.Thing],
    output: Path | None,
    options: Mapping[str, object],
    thing_files: Iterable[bytes] = (),
) -> Picture:
    keywords = keywords_of({**options, "output": "none" if output is None else output})
    files = list(thing_files)
    return Picture(*_core.render(paths_of(inputs), keywords, things, files, output is None))


def run_advise(
    inputs: Path | Sequence[Path], things: list[_core.Thing], options: Mapping[str, object]
) -> dict[str, Any]:
    report = _core.advise(paths_of(inputs), keywords_of(options), things)
    advice: dict[str, Any] = json.loads(report)
    return advice


def render(
    inputs: Path | Sequence[Path], output: Path | None = None, **options: Unpack[RenderOptions]
) -> Picture:
    """Does what `epipole render` does, with files, recordings or a host. See Scene.render()."""
    return run_render(inputs, [], output, options)


def advise(inputs: Path | Sequence[Path], **options: Unpack[AdviceOptions]) -> dict[str, Any]:
    """Does what `epipole advise` does. See Scene.advise()."""
    return run_advise(inputs, [], options)
