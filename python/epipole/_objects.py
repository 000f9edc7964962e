"""Takes the meshes of meshio, trimesh and PyVista apart, without importing any of those."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

# These are the faces of each kind of cell, in VTK's order of corners, which meshio shares.
_FACES = {
    "triangle": [[0, 1, 2]],
    "quad": [[0, 1, 2, 3]],
    "tetra": [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]],
    "pyramid": [[0, 3, 2, 1], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]],
    "wedge": [[0, 2, 1], [3, 4, 5], [0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]],
    "hexahedron": [
        [0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7],
    ],
}


@dataclass
class Geometry:
    """`cells` has triangles or segments. `owners` has each one's row in the fields of cells."""

    positions: NDArray[Any]
    cells: NDArray[Any]
    owners: NDArray[Any]
    point_fields: dict[str, Any]
    cell_fields: dict[str, Any]
    colors: NDArray[Any] | None = None
    #: The field that the object itself has chosen.
    active: str | None = None


def _surface(
    blocks: list[tuple[str, NDArray[Any], int]], point_count: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the triangles of the faces that only one cell has, and their cells' numbers."""
    # For each count of corners, each block has its faces, its first cell and the faces to a cell.
    groups: dict[int, list[tuple[NDArray[Any], int, int]]] = {}
    for kind, cells, first in blocks:
        if cells.size > 0 and not 0 <= cells.min() <= cells.max() < point_count:
            raise ValueError(f"a cell of type {kind!r} has no index of the {point_count} points")
        shapes = _FACES.get(kind, [list(range(cells.shape[1]))])
        for count in {len(corners) for corners in shapes}:
            own = [corners for corners in shapes if len(corners) == count]
            faces = np.take(cells.astype(np.uint32), np.ravel(own), axis=1).reshape(-1, count)
            groups.setdefault(count, []).append((faces, first, len(own)))
    triangles, numbers = [], []
    for count, group in groups.items():
        every = group[0][0] if len(group) == 1 else np.concatenate([part[0] for part in group])
        is_outer = np.frombuffer(_core.find_outer_faces(every, count, point_count), bool)
        for faces, first, per_cell in group:
            outer, is_outer = np.flatnonzero(is_outer[: len(faces)]), is_outer[len(faces):]
            for k in range(2, count):
                triangles.append(faces[outer][:, [0, k - 1, k]])
                numbers.append(first + outer // per_cell)
    return np.concatenate(triangles), np.concatenate(numbers)


def _from_meshio(mesh: Any) -> Geometry:
    blocks: dict[int, list[tuple[str, NDArray[Any], int]]] = {}
    first = 0
    for block in mesh.cells:
        # A quadratic cell, such as tetra10, lists its corners first.
        kind = block.type.rstrip("0123456789")
        if kind not in (*_FACES, "vertex", "line", "polygon"):
            raise ValueError(f"cells of type {block.type!r} are not known")
        dimension = {"vertex": 0, "line": 1, "triangle": 2, "quad": 2, "polygon": 2}.get(kind, 3)
        blocks.setdefault(dimension, []).append((kind, np.asarray(block.data, np.int64), first))
        first += len(block.data)
    dimension = max(blocks, default=0)
    cells = owners = np.zeros((0, 3), np.int64)
    if dimension > 1:
        cells, owners = _surface(blocks[dimension], len(mesh.points))
    elif dimension == 1:
        cells = np.concatenate([own[:, :2] for _, own, _ in blocks[1]])
        owners = np.concatenate([start + np.arange(len(own)) for _, own, start in blocks[1]])
    positions = np.pad(mesh.points, [(0, 0), (0, 3 - np.shape(mesh.points)[1])])
    fields = {name: np.concatenate(parts) for name, parts in mesh.cell_data.items() if parts}
    return Geometry(positions, cells, owners, dict(mesh.point_data), fields)


def _split_cells(geometry: Geometry) -> None:
    """Gives each cell corners of its own, so that it can have one colour."""
    corners = geometry.cells.ravel()
    geometry.positions = geometry.positions[corners]
    geometry.point_fields = {
        name: np.asarray(field)[corners] for name, field in geometry.point_fields.items()
    }
    geometry.cells = np.arange(len(corners)).reshape(geometry.cells.shape)


def _from_trimesh(mesh: Any) -> Geometry:
    faces = np.asarray(getattr(mesh, "faces", np.zeros((0, 3), np.int64)))
    result = Geometry(
        np.asarray(mesh.vertices), faces, np.arange(len(faces)),
        dict(getattr(mesh, "vertex_attributes", {})), dict(getattr(mesh, "face_attributes", {})),
    )
    if mesh.visual.kind == "face":
        _split_cells(result)
        result.colors = np.repeat(np.asarray(mesh.visual.face_colors)[:, :3], 3, axis=0)
    elif mesh.visual.kind == "vertex" and len(mesh.visual.vertex_colors) == len(result.positions):
        result.colors = np.asarray(mesh.visual.vertex_colors)[:, :3]
    return result


def _segments(lines: list[int]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each line lists its number of points, and then those. Returns segments, and their lines."""
    rows = []
    at = number = 0
    while at < len(lines):
        rows += [(lines[i], lines[i + 1], number) for i in range(at + 1, at + lines[at])]
        at, number = at + lines[at] + 1, number + 1
    table = np.array(rows, np.int64).reshape(-1, 3)
    return table[:, :2], table[:, 2]


def _from_pyvista(mesh: Any) -> Geometry:
    if hasattr(mesh, "combine"):
        mesh = mesh.combine()
    # Newer versions warn unless they are told which algorithm to use.
    has_choice = "algorithm" in inspect.signature(mesh.extract_surface).parameters
    surface = mesh.extract_surface(**({"algorithm": "dataset_surface"} if has_choice else {}))
    if surface.n_cells > surface.n_verts + surface.n_lines:
        surface = surface.triangulate()
    cells = surface.faces.reshape(-1, 4)[:, 1:]
    owners = np.arange(len(cells))
    if len(cells) == 0 and surface.n_lines > 0:
        cells, owners = _segments(surface.lines.tolist())
        owners += surface.n_verts
    fields = [
        {name: data[name] for name in data.keys() if not name.startswith(("vtk", "Normals", "TC"))}
        for data in (surface.point_data, surface.cell_data)
    ]
    return Geometry(
        np.asarray(surface.points), cells, owners, fields[0], fields[1],
        active=mesh.active_scalars_name,
    )


def geometry_of(thing: Any) -> Geometry:
    if hasattr(thing, "extract_surface"):
        return _from_pyvista(thing)
    if hasattr(thing, "cells") and hasattr(thing, "cell_data"):
        return _from_meshio(thing)
    if hasattr(thing, "vertices") and hasattr(thing, "visual"):
        return _from_trimesh(thing)
    raise TypeError(f"a mesh or a pandas table is needed, not {type(thing).__name__}")


def take_field(geometry: Geometry, name: str | None) -> tuple[str, NDArray[Any] | None]:
    """Returns a field's name, and its value at each position. A vector counts by its length.

    For a field of cells, it first gives each cell corners of its own.
    """
    known = [*geometry.point_fields, *geometry.cell_fields]
    if name is None and geometry.colors is None:
        # Names such as gmsh:physical are a file format's own bookkeeping.
        usual = [each for each in known if ":" not in each]
        name = geometry.active if geometry.active in known else usual[0] if usual else None
    if name is None or (name == "none" and name not in known):
        return "", None
    if name not in known:
        raise ValueError(f"there is no field {name!r}; it has {', '.join(known) or 'none'}")
    values = np.asarray({**geometry.cell_fields, **geometry.point_fields}[name], np.float64)
    values = values.reshape(len(values), -1)
    values = values[:, 0] if values.shape[1] == 1 else np.linalg.norm(values, axis=1)
    if name in geometry.point_fields or len(geometry.cells) == 0:
        return name, values
    _split_cells(geometry)
    return name, np.repeat(values[geometry.owners], geometry.cells.shape[1])
