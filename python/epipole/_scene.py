"""Named things, and what can be done with them all."""

from __future__ import annotations

import html
import os
import pathlib
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core, _files, _objects
from ._jobs import Path, Picture, keywords_of, paths_of, run_advise, run_render

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import AdviceOptions, InputOptions, PictureOptions, RenderOptions


def _is_within(name: str, group: str) -> bool:
    return name == group or name.startswith(group + "/")


def _checked(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f'name comes first, and is text such as "cloud", not {type(name).__name__}')
    return name


class Scene:
    """Meshes, points, lines and models by name. Giving a name again replaces that thing.

    Arrays may be of any real type and layout, or lists, and are copied. A wrong shape or index
    raises ValueError and changes nothing. Slashes make groups: "arm/hand" moves with "arm".

    Things take these colours: `color`, one for all, as a name, "#rrggbb" or RGB; `colors`, sRGB for
    each position, from 0 to 1 or to 255; or `values`, a number for each position, through a
    `colormap` (viridis, magma, plasma, cividis, coolwarm) whose ends are at `color_range`.
    With a title as `legend`, the values get a colour bar.
    """

    def __init__(self, up: str = "z") -> None:
        """`up` is the upward axis of the arrays: x, y or z, with an optional sign."""
        _core.check_up(up)
        self._up = up
        self._things: dict[str, _core.Thing] = {}
        self._transforms: dict[str, NDArray[np.float64]] = {}
        # The count and the radius of each cloud whose radius was chosen for it.
        self._chosen: dict[str, tuple[int, float]] = {}
        # Each file that load() has read or been referred to. No output replaces one.
        self._files: set[bytes] = set()
        # The names of the things that were read as files, in order. Only those can be plots.
        self._loaded: dict[str, None] = {}
        self._host: _core.Host | None = None

    def points(
        self,
        name: str,
        positions: ArrayLike,
        *,
        radius: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        edges: ArrayLike | None = None,
        color: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        values: ArrayLike | None = None,
        colormap: str = "viridis",
        color_range: tuple[float, float] | None = None,
        legend: str = "",
    ) -> None:
        """Adds balls at (N, 3) positions, coloured by height unless told otherwise.

        `radius` is one for all or one for each. By default it follows their spacing, and then stays
        for as long as their number is about the same. `edges`, of shape (M, 2), makes them a graph.
        """
        _checked(name)
        array = _arrays.numbers("positions", positions, "N, 3")
        count, kept = self._chosen.get(name, (0, 0.0))
        keeps = radius is None and count / 2 < len(array) < 2 * count
        joined = None if edges is None else _arrays.indices("edges", edges, "M, 2", len(array))
        self._add(
            name, "points", array, joined, color, colors, values, colormap, color_range,
            radius=kept if keeps else radius, normals=normals, legend=legend,
        )
        if radius is None and not keeps:
            self._chosen[name] = (len(array), self._things[name].radius)

    def lines(
        self,
        name: str,
        positions: ArrayLike,
        segments: ArrayLike | None = None,
        *,
        radius: float | None = None,
        color: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        values: ArrayLike | None = None,
        colormap: str = "viridis",
        color_range: tuple[float, float] | None = None,
        legend: str = "",
    ) -> None:
        """Adds rods between (M, 2) pairs of positions, or else one path, which NaN breaks."""
        _checked(name)
        array = _arrays.numbers("positions", positions, "N, 3")
        if segments is None:
            starts = np.flatnonzero(np.nan_to_num(np.abs(np.diff(array, axis=0)).sum(axis=1)))
            segments = np.column_stack([starts, starts + 1])
        self._add(
            name, "lines", array, _arrays.indices("segments", segments, "M, 2", len(array)),
            color, colors, values, colormap, color_range, radius=radius, legend=legend,
        )

    def mesh(
        self,
        name: str,
        positions: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        color: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        values: ArrayLike | None = None,
        colormap: str = "viridis",
        color_range: tuple[float, float] | None = None,
        legend: str = "",
        metallic: float | None = None,
        roughness: float | None = None,
        opacity: float = 1,
    ) -> None:
        """Adds a two-sided surface. `faces` is (M, 3), or has more columns for convex polygons."""
        _checked(name)
        array = _arrays.numbers("positions", positions, "N, 3")
        if not 0 <= opacity <= 1:
            raise ValueError(f"opacity must be from 0 to 1, not {opacity}")
        self._add(
            name, "mesh", array, _arrays.triangles(faces, len(array)),
            color, colors, values, colormap, color_range,
            normals=normals, metallic=metallic, roughness=roughness, opacity=opacity, legend=legend,
        )

    def photo(
        self,
        name: str,
        colors: ArrayLike,
        *,
        distance: ArrayLike | None = None,
        nearness: ArrayLike | None = None,
    ) -> None:
        """Adds an (H, W, 3) photo with its depth. It should be the scene's only thing.

        Give either `distance`, as from a depth camera, or `nearness`, such as disparity. Either may
        have any unit and any resolution. NaN, and a distance of 0, mean that it is not known.
        """
        _checked(name)
        pixels = _arrays.pixels(colors)
        if distance is not None and nearness is None:
            distances = _arrays.numbers("distance", distance, "H, W", np.float32)
            nearness = 1 / np.where(distances > 0, distances, np.nan)
        elif distance is not None or nearness is None:
            raise ValueError("give either distance or nearness")
        values = _arrays.numbers("nearness", nearness, "H, W", np.float32)
        self._things[name] = _core.photo(pixels, values, self._up)

    def volume(
        self,
        name: str,
        values: ArrayLike,
        *,
        affine: ArrayLike | None = None,
        **options: Unpack[InputOptions],
    ) -> None:
        """Adds a volume whose three indices run along x, y and z.

        `affine` is a 4x4 matrix from indices to places. Options are those of the command line for
        volumes, such as spacing=(1, 1, 2), transfer="bone" or iso_value=0.5.

        `values` may be a nibabel image, which then stands where load() would put its file. That has
        the patient's left along +x, whereas nibabel's own affine has their right there.
        """
        _checked(name)
        if hasattr(values, "dataobj") and hasattr(values, "affine"):
            own = np.diag([-1, -1, 1, 1]) @ values.affine
            values, affine = values.dataobj, own if affine is None else affine
        array = _arrays.voxels(values)
        matrix = _arrays.numbers("affine", np.eye(4) if affine is None else affine, "4, 4").copy()
        if "spacing" in options:
            spacing = _arrays.numbers("spacing", np.asarray(options.pop("spacing")), "3")
            if not (np.isfinite(spacing) & (spacing > 0)).all():
                raise ValueError("spacing must be positive")
            matrix[:3, :3] *= spacing / np.linalg.norm(matrix[:3, :3], axis=0)
        if array.flags.f_contiguous:
            array = array.T
        else:
            array, matrix = np.ascontiguousarray(array), matrix[:, [2, 1, 0, 3]]
        rows = matrix.ravel().tolist()
        self._things[name] = _core.volume(array, array.dtype.name, rows, keywords_of(options))

    def splats(
        self,
        name: str,
        positions: ArrayLike,
        scales: ArrayLike,
        colors: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        opacities: ArrayLike | None = None,
        harmonics: ArrayLike | None = None,
    ) -> None:
        """Adds Gaussians with (N, 3) positions, standard deviations and sRGB colours.

        `rotations` are (N, 4) quaternions with w first, and `opacities` run from 0 to 1.
        `harmonics` has the (N, 3|8|15, 3) coefficients that follow the constant one.
        """
        _checked(name)
        places = _arrays.numbers("positions", positions, "N, 3", np.float32)
        count = len(places)
        items = np.zeros((count, 14), np.float32)
        items[:, :3], items[:, [3, 7]] = places, 1
        if opacities is not None:
            items[:, 3] = _arrays.numbers("opacities", opacities, f"{count}")
        if rotations is not None:
            items[:, [7, 4, 5, 6]] = _arrays.numbers("rotations", rotations, f"{count}, 4")
        items[:, 8:11] = _arrays.numbers("scales", scales, f"{count}, 3")
        items[:, 11:] = _arrays.numbers("colors", colors, f"{count}, 3")
        if np.asarray(colors).dtype.kind in "iu" and items[:, 11:].max(initial=0) > 1:
            items[:, 11:] /= 255
        if (items[:, 8:11] < 0).any() or (items[:, 3] < 0).any():
            raise ValueError("scales and opacities must not be negative; undo any log or logit")
        rest = np.zeros((count, 0, 3), np.float32)
        if harmonics is not None:
            rest = _arrays.numbers("harmonics", harmonics, f"{count}, 3|8|15, 3", np.float32)
        stored = np.clip(np.round(np.nan_to_num(rest) * 4096), -32767, 32767).astype(np.int16)
        self._things[name] = _core.splats(items, (0, 3, 8, 15).index(rest.shape[1]), stored)

    def load(
        self, name: str, inputs: Path | Sequence[Path], **options: Unpack[InputOptions]
    ) -> None:
        """Adds a model or a table, stood upright and in one pose.

        Options are those of the command line for inputs, such as up="z", color_by="speed", or
        animation="Walk" and time=0.5.
        """
        _checked(name)
        self._things[name], files = _core.load(paths_of(inputs), keywords_of(options), self._up)
        self._files.update(files)
        self._loaded[name] = None
        if options.get("animation", "none") != "none" and "time" not in options:
            warnings.warn(
                "load() takes one pose, at `time`; epipole.render() plays a file's animation",
                stacklevel=2,
            )

    def add(self, name: str, thing: Any, *, color_by: str | None = None, **options: Any) -> None:
        """Adds a mesh of meshio, trimesh or PyVista, or a pandas table, as it is.

        A volume mesh shows its surface. It is coloured by the field `color_by`, or else by its
        first, and gets a colour bar. Its other options are those of mesh(), lines() or points().
        A table is read as a CSV file is. It takes the options of load(), as do trimesh's scenes
        and textured meshes.
        """
        _checked(name)
        if file := _files.file_of(thing, self._up, color_by):
            file_name, contents, needed = file
            with tempfile.TemporaryDirectory() as folder:
                path = pathlib.Path(folder, file_name)
                path.write_bytes(contents)
                keywords = keywords_of({**needed, **options})
                self._things[name] = _core.load_object(os.fsencode(path), keywords, self._up)
            self._loaded[name] = None
            return
        geometry = _objects.geometry_of(thing)
        if color_by is not None or not options.keys() & {"color", "colors", "values"}:
            title, values = _objects.take_field(geometry, color_by)
            colors = geometry.colors if color_by is None else None
            options = {"values": values, "colors": colors, "legend": title, **options}
        if len(geometry.cells) == 0:
            self.points(name, geometry.positions, **options)
        elif geometry.cells.shape[1] == 2:
            self.lines(name, geometry.positions, geometry.cells, **options)
        else:
            self.mesh(name, geometry.positions, geometry.cells, **options)

    def label(self, name: str, position: ArrayLike, text: str | None = None) -> None:
        """Writes `text`, or else the name, beside a point. After a plot, that is in its values."""
        place = [*_arrays.numbers("position", position, "2|3").tolist(), 0][:3]
        plots = (self._things.get(each) for each in self._loaded)
        plot = next((thing for thing in plots if thing is not None and thing.is_plot), None)
        self._things[_checked(name)] = _core.label(name if text is None else text, place, plot)

    def save(self, path: Path, **options: Unpack[PictureOptions]) -> None:
        """Writes a NAME.scene.json with these options, and its things as NAME.scene.eprec.

        epipole.render() and every command then draw what render() does. load() takes its things.
        """
        _core.save(paths_of(path)[0], keywords_of({"up": self._up, **options}), self._placed())

    def transform(self, name: str, matrix: ArrayLike) -> None:
        """Places a thing or a group by an affine 4x4 matrix, or by an offset of three numbers.

        The matrix multiplies column vectors, and replaces the one before.
        """
        if np.shape(matrix) == (3,):
            array = np.eye(4)
            array[:3, 3] = _arrays.numbers("matrix", matrix, "3")
        else:
            array = _arrays.numbers("matrix", matrix, "4, 4").copy()
        if not np.isfinite(array).all() or not np.allclose(array[3], [0, 0, 0, 1]):
            raise ValueError("matrix must be finite, with a last row of 0 0 0 1")
        array[3] = [0, 0, 0, 1]
        self._transforms[_checked(name)] = array

    def remove(self, name: str) -> None:
        """Removes a thing or a group, with its transforms. Raises KeyError if there is none."""
        tables: list[dict[str, Any]] = [self._things, self._transforms, self._chosen]
        found = [(table, key) for table in tables for key in table if _is_within(key, name)]
        if not found:
            raise KeyError(name)
        for table, key in found:
            del table[key]

    def __iter__(self) -> Iterator[str]:
        """The names of its things."""
        return iter(list(self._things))

    def render(self, output: Path | None = None, **options: Unpack[RenderOptions]) -> Picture:
        """Draws it for a display, into memory or into a picture or a video.

        Options are those of `epipole render`, with underscores: display="lkg-portrait",
        size=(640, 480), cues="shadow,fog", task={"shape": 0.5}, turntable=True. Other threads run
        meanwhile, and Ctrl-C stops it. Raises ValueError for a bad option, and Error for a failure.
        """
        return run_render((), self._placed(), output, {"up": self._up, **options}, self._files)

    def advise(self, **options: Unpack[AdviceOptions]) -> dict[str, Any]:
        """Says which depth cues to use, and why, as `epipole advise --json` does."""
        return run_advise((), self._placed(), {"up": self._up, **options})

    def serve(
        self,
        address: str = "tcp://127.0.0.1:5557",
        *,
        key: Path = "",
        allow: Path | Sequence[Path] = (),
        insecure: bool = False,
    ) -> str:
        """Offers it to displays, and returns the address. Changes reach them by publish().

        Port 0 takes any free one. Beyond this machine it needs this host's `key` file and the
        public ones to `allow`, from `epipole keys`, or else `insecure`.
        """
        self.close()
        allowed = [allow] if isinstance(allow, (str, os.PathLike)) else allow
        self._host = _core.Host(
            address, os.fsencode(key), [os.fsencode(path) for path in allowed], insecure
        )
        self.publish()
        return self._host.address

    def publish(self, *, reframe: bool = False) -> int:
        """Makes the scene as it stands the frame that displays get, and returns its number.

        It never waits for a display. With `reframe`, they fit their camera and cues anew.
        """
        if self._host is None:
            raise _core.Error("nothing is served; call serve() first")
        if reframe:
            self._host.reframe()
        return self._host.publish(self._placed(), self._up)

    def close(self) -> None:
        """Stops serving."""
        self._host = None

    def __enter__(self) -> Scene:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_png_(self) -> bytes | None:
        return self.render(size=(800, 600))._repr_png_() if self._things else None

    def _repr_html_(self) -> str | None:
        if not self._things:
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "scene.html")
            self.render(path)
            with open(path, encoding="utf-8") as file:
                page = html.escape(file.read())
        style = "width:100%;height:480px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def _placed(self) -> list[_core.Thing]:
        # An empty scene is one empty thing, and not a missing input.
        placed = [_core.Thing()]
        transforms = dict(self._transforms)
        unused = set(transforms)
        for name, thing in list(self._things.items()):
            group = name
            while group:
                if group in transforms:
                    thing = thing.moved(transforms[group].ravel().tolist())
                    unused.discard(group)
                group = group.rpartition("/")[0]
            placed.append(thing)
        for name in sorted(unused):
            warnings.warn(f"the transform of {name!r} moves nothing of that name", stacklevel=3)
        return placed

    def _add(
        self,
        name: str,
        kind: str,
        positions: NDArray[np.float64],
        indices: NDArray[np.uint32] | None,
        color: ArrayLike | None,
        colors: ArrayLike | None,
        values: ArrayLike | None,
        colormap: str,
        color_range: tuple[float, float] | None,
        *,
        radius: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        metallic: float | None = None,
        roughness: float | None = None,
        opacity: float = 1,
        legend: str = "",
    ) -> None:
        if sum(given is not None for given in (color, colors, values)) > 1:
            raise ValueError("give only one of color, colors and values")
        count = len(positions)
        rgb, scale = (None, 0.0) if colors is None else _arrays.colors(colors, count)
        one_radius = radii = None
        if radius is not None and np.ndim(radius) == 0:
            one_radius = float(_arrays.numbers("radius", np.atleast_1d(radius), "1")[0])
        elif radius is not None:
            if kind != "points":
                raise ValueError(f"radius must be one number for all {kind}")
            radii = _arrays.numbers("radius", radius, f"{count}", np.float32)
            if not (np.isfinite(radii) & (radii >= 0)).all():
                raise ValueError("radius must be finite, and not negative")
        self._things[name] = _core.make(
            kind, self._up, positions, indices, rgb, scale,
            None if values is None else _arrays.numbers("values", values, f"{count}"),
            None if normals is None
            else _arrays.numbers("normals", normals, f"{count}, 3", np.float32),
            radii, one_radius, colormap, color_range,
            None if color is None else _arrays.color(color), metallic, roughness, opacity, legend,
        )
