"""Makes what users pass into contiguous arrays of one type, or says which argument is wrong."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


def numbers(name: str, given: ArrayLike, shape: str, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """`shape` reads like "N, 3". A letter is any length, and "3|4" is either."""
    wanted = [side.split("|") for side in shape.split(", ")]
    try:
        array = np.asanyarray(given)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers of shape ({shape})") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if array.shape == (0,) and len(wanted) == 2:
        array = array.reshape(0, int(wanted[1][0]) if wanted[1][0].isdigit() else 3)
    if array.ndim != len(wanted) or not all(
        sides[0].isalpha() or str(length) in sides for sides, length in zip(wanted, array.shape)
    ):
        raise ValueError(f"{name} must have shape ({shape}), not {array.shape}")
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(array.mask, np.nan, array.data)
    with np.errstate(over="ignore"):
        return np.require(array, dtype, ["C", "A", "E"])


def voxels(given: ArrayLike) -> NDArray[Any]:
    """A volume keeps its type and its layout, as a copy of it may be large."""
    array = np.asanyarray(given)
    if array.ndim != 3 or array.dtype.kind not in "biuf" or isinstance(array, np.ma.MaskedArray):
        return numbers("values", array, "X, Y, Z", np.float32)
    dtype: DTypeLike = "uint8" if array.dtype == bool else array.dtype.newbyteorder("=")
    return np.asarray(array, dtype)


def pixels(given: ArrayLike) -> NDArray[np.uint8]:
    """Returns a picture as RGBA. Levels count up to 1, 255 or 65,535, by their type and size."""
    # Bytes need no scaling, and a large photo is slow to convert.
    are_bytes = type(given) is np.ndarray and given.dtype == np.uint8
    levels = numbers("colors", given, "H, W, 3|4", np.uint8 if are_bytes else np.float32)
    if not are_bytes:
        dtype = np.asarray(given).dtype
        levels = np.nan_to_num(levels)
        most = levels.max(initial=0)
        if dtype.kind == "f" and most <= 1:
            levels *= 255
        elif dtype == np.uint16 or most >= 4096:
            levels /= 257
        levels = np.clip(np.round(levels), 0, 255)
    result = np.zeros((*levels.shape[:2], 4), np.uint8)
    for channel in range(3):
        result[..., channel] = levels[..., channel]
    return result


def indices(name: str, given: ArrayLike, shape: str, count: int) -> NDArray[np.uint32]:
    """Each names one of `count` positions."""
    array = numbers(name, given, shape)
    wrong = ~((array >= 0) & (array < count) & (array == np.floor(array)))
    if wrong.any():
        row = np.argwhere(wrong)[0][0]
        raise ValueError(
            f"{name}[{row}] has {array[wrong][0]:.15g}, which is no index of {count} positions"
        )
    return array.astype(np.uint32)


def triangles(faces: ArrayLike, count: int) -> NDArray[np.uint32]:
    """Cuts each convex face into a fan."""
    corners = indices("faces", faces, "M, K", count)
    if corners.shape[1] < 3:
        raise ValueError(f"faces must have shape (M, 3), or more columns, not {corners.shape}")
    fans = [corner for k in range(2, corners.shape[1]) for corner in (0, k - 1, k)]
    return np.ascontiguousarray(corners[:, fans])


def colors(given: ArrayLike, count: int) -> tuple[NDArray[np.float32], float]:
    """RGB, and the value that is full, or 0 if the largest is to decide that."""
    array = numbers("colors", given, f"{count}, 3|4", np.float32)
    if (array < 0).any():
        raise ValueError("colors must not be negative; give numbers to map as values=")
    dtype = getattr(given, "dtype", None)
    rgb = np.ascontiguousarray(array[:, :3])
    # As 16 bits, these would be nearly black.
    if dtype != np.uint16 and 255 < (most := np.fmax.reduce(rgb, axis=None, initial=0)) < 4096:
        raise ValueError(f"colors go up to 1, 255 or 65,535, but the largest is {most:g}")
    return rgb, 255 if dtype == np.uint8 else 0


def color(given: ArrayLike) -> str:
    """As the command line takes one."""
    if isinstance(given, str):
        return given
    rgb = numbers("color", given, "3")
    # A little past 1 is an overshoot, as in `colors`.
    return ",".join(str(part) for part in (rgb / 255 if rgb.max() > 2 else np.minimum(rgb, 1)))
