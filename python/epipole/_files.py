"""Writes the objects that are best read as files: pandas tables, and trimesh's textured models."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


def _quoted(value: object) -> str:
    return '"' + str(value).replace('"', '""') + '"'


def _cells(column: Any) -> NDArray[np.float64] | list[str]:
    if column.dtype.kind in "iuf":
        return np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
    # Most such columns are a few categories. A missing value has the code -1.
    codes, values = column.factorize()
    texts: list[str] = np.array([*map(_quoted, values), ""], object)[codes].tolist()
    return texts


def _heading(name: object) -> str:
    text = " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
    # An apostrophe keeps a name such as 2020 from being taken for a value.
    return _quoted("'" + text if re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", text) else text)


def _csv(table: Any) -> bytes:
    if table.empty:
        raise ValueError("the table is empty")
    if any(table.index.names):
        table = table.reset_index()
    columns = [_cells(table.iloc[:, k]) for k in range(table.shape[1])]
    has_names = list(table.columns) != list(range(len(columns)))
    header = ",".join(map(_heading, table.columns)) + "\n" if has_names else ""
    return header.encode() + _core.table_rows(columns, len(table))


def _categories(table: Any, color_by: str | None) -> list[str] | None:
    """A categorical column has an order of its own, and may hold numbers."""
    known = getattr(table.dtypes.get(color_by), "categories", None)
    names = [] if known is None else [str(name) for name in known]
    # Commas would part a name in two.
    return names if names and not any("," in name for name in names) else None


def file_of(thing: Any, up: str, color_by: str | None) -> tuple[str, bytes, dict[str, Any]] | None:
    """For such an object, returns the file's name, its contents and the options that it needs."""
    if hasattr(thing, "iloc") and hasattr(thing, "columns"):
        options = {"color_by": color_by, "categories": _categories(thing, color_by)}
        return "DataFrame.csv", _csv(thing), options
    is_textured = getattr(getattr(thing, "visual", None), "kind", None) == "texture"
    if (is_textured and color_by is None) or (hasattr(thing, "graph") and hasattr(thing, "export")):
        return "trimesh.glb", thing.export(file_type="glb"), {"up": up}
    return None
