"""Writes the objects that are best read as files: pandas tables, and trimesh's textured models."""

from __future__ import annotations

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


def _csv(table: Any) -> bytes:
    if any(table.index.names):
        table = table.reset_index()
    columns = [_cells(table.iloc[:, k]) for k in range(table.shape[1])]
    header = ",".join(map(_quoted, table.columns)) + "\n"
    return header.encode() + _core.table_rows(columns, len(table))


def file_of(thing: Any, up: str, color_by: str | None) -> tuple[str, bytes, dict[str, Any]] | None:
    """For such an object, returns the file's name, its contents and the options that it needs."""
    if hasattr(thing, "iloc") and hasattr(thing, "columns"):
        return "DataFrame.csv", _csv(thing), {"color_by": color_by}
    is_textured = getattr(getattr(thing, "visual", None), "kind", None) == "texture"
    if (is_textured and color_by is None) or (hasattr(thing, "graph") and hasattr(thing, "export")):
        return "trimesh.glb", thing.export(file_type="glb"), {"up": up}
    return None
