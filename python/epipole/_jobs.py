"""Runs the command line's jobs, with its options as keyword arguments."""

import base64
import html
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

Path = str | os.PathLike[str]


def _text(name: str, value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Iterable):
        return ("x" if name in ("size", "grid") else ",").join(_text("", part) for part in value)
    return str(value)


def words_of(options: Mapping[str, object], inputs: Path | Sequence[Path] = ()) -> list[bytes]:
    """As they would be typed."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, (bool, np.bool_)):
            if value:
                words.append(flag)
            elif name in ("lod", "culling", "reuse", "sharing", "tone_mapping"):
                words.append("--no-" + flag[2:])
        elif isinstance(value, Mapping):
            words += [f"{flag}={key}={_text(key, part)}" for key, part in value.items()]
        elif value is not None:
            if not _text(name, value):
                raise ValueError(f"{name} is empty")
            words.append(f"{flag}={_text(name, value)}")
    paths = [inputs] if isinstance(inputs, (str, os.PathLike)) else list(inputs)
    if paths:
        words += ["--", *map(os.fsdecode, paths)]
    if any("\0" in word for word in words):
        raise ValueError("an option or a path has a null character")
    return [os.fsencode(word) for word in words]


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
        return [name for name in self.outputs if name.lower().endswith((".png", ".jpg", ".jpeg"))]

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
    words = words_of({**options, "output": "none" if output is None else output}, inputs)
    return Picture(*_core.render(words, things, list(thing_files), output is None))


def run_advise(
    inputs: Path | Sequence[Path], things: list[_core.Thing], options: Mapping[str, object]
) -> dict[str, Any]:
    advice: dict[str, Any] = json.loads(_core.advise(words_of(options, inputs), things))
    return advice


def render(inputs: Path | Sequence[Path], output: Path | None = None, **options: object) -> Picture:
    """Does what `epipole render` does, with files, recordings or a host. See Scene.render()."""
    return run_render(inputs, [], output, options)


def advise(inputs: Path | Sequence[Path], **options: object) -> dict[str, Any]:
    """Does what `epipole advise` does. See Scene.advise()."""
    return run_advise(inputs, [], options)
