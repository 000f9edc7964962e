"""Writes one phantom in every format of volumes, and one capture in those of splats.

Given a folder, it fills that with small seeds for the fuzzer.
"""

import base64
import gzip
import io
import json
import pathlib
import struct
import sys
import zipfile
import zlib

import nibabel
import numpy as np
import pydicom
from PIL import Image

# These balls mark the patient's left, front and top, from the smallest to the largest.
# Places are left, posterior and superior.
MARKS = {1000: (14, 0, 0), 2000: (0, -14, 0), 3000: (0, 0, 14)}
# The indices are turned, mirrored and unevenly spaced.
OBLIQUE = np.array([[0, -1.0, 0], [0.2, 0, 1.5], [1.2, 0, -0.25]])


def phantom(axes, size=(40, 44, 32), heights=None):
    """Returns values by [i, j, k], and the place of the first voxel."""
    size = np.array(size)
    origin = -axes @ (size - 1) / 2
    steps = [np.arange(size[0]), np.arange(size[1]),
             np.arange(size[2]) if heights is None else heights]
    places = np.stack(np.meshgrid(*steps, indexing="ij"), -1) @ axes.T + origin
    values = np.zeros(places.shape[:3], np.int16)
    for value, middle in MARKS.items():
        values[np.linalg.norm(places - middle, axis=-1) < 2 + value / 1000] = value
    return values, origin


def words(numbers, between=" "):
    return between.join(f"{number:.9g}" for number in np.ravel(numbers))


def write_nifti(path, kind=nibabel.Nifti1Image, form="sform", order="<", **shape):
    axes = OBLIQUE if form == "sform" else np.array([[0, 1.0, 0], [0, 0, 1.5], [-1.2, 0, 0]])
    values, origin = phantom(axes, **shape)
    affine = np.eye(4)
    affine[:3] = np.diag([-1, -1, 1]) @ np.column_stack([axes, origin])
    image = kind(values.astype(np.float32), None, kind.header_class(endianness=order))
    getattr(image, f"set_{form}")(affine, 1)
    # This makes nibabel store a slope and an intercept.
    image.set_data_dtype(np.int16)
    image.header["descrip"] = b"Doe^Jane"
    nibabel.save(image, path)


def write_nrrd(path, encoding="gzip", space="left-posterior-superior", **shape):
    values, origin = phantom(OBLIQUE, **shape)
    signs = np.array([-1, -1, 1] if space == "RAS" else [1, 1, 1])
    raw = values.astype(">i2").tobytes("F")
    data = {"raw": raw, "gzip": gzip.compress(raw), "ascii": words(values.T).encode()}[encoding]
    header = (
        f"NRRD0004\ntype: short\ndimension: 3\nspace: {space}\nsizes: {words(values.shape)}\n"
        "space directions: "
        f"{' '.join('(' + words(signs * axis, ',') + ')' for axis in OBLIQUE.T)}\n"
        f"endian: big\nencoding: {encoding}\nspace origin: ({words(signs * origin, ',')})\n"
    )
    if path.suffix == ".nhdr":
        path.with_suffix(".raw").write_bytes(data)
        header, data = header + f"data file: {path.stem}.raw\n", b""
    path.write_bytes(header.encode() + b"\n" + data)


def write_meta_image(path, **shape):
    values, origin = phantom(OBLIQUE, **shape)
    spacing = np.linalg.norm(OBLIQUE, axis=0)
    path.write_bytes(
        f"ObjectType = Image\nNDims = 3\nCompressedData = True\nOffset = {words(origin)}\n"
        f"TransformMatrix = {words((OBLIQUE / spacing).T)}\nElementSpacing = {words(spacing)}\n"
        f"DimSize = {words(values.shape)}\nElementType = MET_FLOAT\n"
        "ElementDataFile = LOCAL\n".encode()
        + zlib.compress(values.astype("<f4").tobytes("F"))
    )


def write_mrc(path, **shape):
    """Columns run along z, rows along x, and sections along y."""
    values, origin = phantom(np.array([[0, 1.0, 0], [0, 0, 1.5], [1.2, 0, 0]]), **shape)
    header = struct.pack(
        "<10i6f3i3f2i", *values.shape, 1, 0, 0, 0, 10, 10, 10, 10, 15, 12, 90, 90, 90,
        3, 1, 2, 0, 0,
        0, 1, 80,
    )
    header = header.ljust(196, b"\0") + struct.pack("<3f", *origin) + b"MAP DD"
    path.write_bytes(header.ljust(1104, b"\0") + values.tobytes("F"))


def write_vti(path, form="appended", **shape):
    values, origin = phantom(OBLIQUE, **shape)
    spacing = np.linalg.norm(OBLIQUE, axis=0)
    raw = values.tobytes("F")
    blocks = [zlib.compress(raw[at:at + 32768]) for at in range(0, len(raw), 32768)]
    sizes = struct.pack(f"<{3 + len(blocks)}I", len(blocks), 32768, len(raw) % 32768,
                        *map(len, blocks))
    inline = {
        "appended": b"", "ascii": words(values.T).encode(),
        "binary": base64.b64encode(sizes) + base64.b64encode(b"".join(blocks)),
    }[form]
    extent = words([(0, side - 1) for side in values.shape])
    path.write_bytes(
        '<?xml version="1.0"?><VTKFile type="ImageData" compressor="vtkZLibDataCompressor">'
        f'<ImageData WholeExtent="{extent}" Origin="{words(origin)}" Spacing="{words(spacing)}" '
        f'Direction="{words(OBLIQUE / spacing)}"><Piece Extent="{extent}"><PointData Scalars="a">'
        f'<DataArray type="Int16" Name="a" format="{form}" offset="0">'.encode() + inline
        + b'</DataArray></PointData></Piece></ImageData><AppendedData encoding="raw">_'
        + sizes + b"".join(blocks) + b"</AppendedData></VTKFile>"
    )


def write_tiff(path, **shape):
    """The pages are as seen from the front, and the first is the nearest."""
    values, _ = phantom(np.array([[1.0, 0, 0], [0, 0, 1.5], [0, -1, 0]]), **shape)
    first, *rest = (Image.fromarray(page.astype(np.uint16)) for page in values.T)
    description = f"ImageJ=1.53\nslices={len(rest) + 1}\nspacing=1.5\n"
    first.save(path, save_all=True, append_images=rest, description=description,
               compression="tiff_lzw")


def dicom_of(pixels, series):
    data = pydicom.Dataset()
    data.file_meta = pydicom.dataset.FileMetaDataset()
    data.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
    data.is_little_endian, data.is_implicit_VR = True, False
    data.SOPClassUID, data.SOPInstanceUID = pydicom.uid.CTImageStorage, "1.2.3"
    data.PatientName = data.SeriesDescription = "Doe^Jane"
    data.SeriesInstanceUID, data.SeriesNumber = f"1.2.{series}", series
    data.Rows, data.Columns = pixels.shape[-2:]
    data.SamplesPerPixel, data.PhotometricInterpretation = 1, "MONOCHROME2"
    data.BitsAllocated, data.BitsStored, data.HighBit, data.PixelRepresentation = 16, 16, 15, 0
    data.PixelData = (pixels // 2 + 50).astype("<u2").tobytes()
    return data


def write_dicom(folder, series=3, count=None, is_enhanced=False):
    """The gantry is tilted, the gaps are uneven, and the names are out of order."""
    axes = np.array([[0, -1.0, 0], [1.2, 0, 0.4], [0, 0, -1.5]])
    heights = np.concatenate([np.arange(0, 14, 0.5), np.arange(14, 32)])[:count]
    values, origin = phantom(axes, heights=heights)
    folder.mkdir(parents=True, exist_ok=True)

    def place(data, k):
        data.ImagePositionPatient = [round(part, 4) for part in origin + axes[:, 2] * heights[k]]
        data.ImageOrientationPatient, data.PixelSpacing = [0, 1, 0, -1, 0, 0], [1, 1.2]
        data.RescaleSlope, data.RescaleIntercept = 2, -100
        return data

    if not is_enhanced:
        for k, pixels in enumerate(values.T):
            place(dicom_of(pixels, series), k).save_as(folder / f"{series}I{k * 7 % 47}", False)
        return
    data = dicom_of(values.T, series)
    data.SOPClassUID, data.NumberOfFrames = pydicom.uid.EnhancedCTImageStorage, len(heights)
    data.PerFrameFunctionalGroupsSequence = [pydicom.Dataset() for _ in heights]
    for k, group in enumerate(data.PerFrameFunctionalGroupsSequence):
        for name in ("PlanePosition", "PlaneOrientation", "PixelMeasures",
                     "PixelValueTransformation"):
            setattr(group, name + "Sequence", [place(pydicom.Dataset(), k)])
    data.save_as(folder / "all.dcm", False)


def capture(count=40):
    """Returns a table with the columns of a PLY file, with harmonics of degree 1."""
    random = np.random.default_rng(2)
    names = "x y z opacity".split() + [
        f"{name}_{k}" for name, n in (("scale", 3), ("rot", 4), ("f_dc", 3), ("f_rest", 9))
        for k in range(n)
    ]
    table = random.uniform(-1, 1, (count, len(names)))
    table[:, 4:7] -= 2.5
    table[:, 7:11] /= np.linalg.norm(table[:, 7:11], axis=1, keepdims=True)
    table[:, 7:11] *= np.sign(table[:, 7:8])
    table[:, 7] += 1
    table[:, 7:11] /= np.linalg.norm(table[:, 7:11], axis=1, keepdims=True)
    table[:, 14:] *= 0.3
    return names, table


def as_bytes(values):
    return np.clip(np.round(values), 0, 255).astype(np.uint8)


def write_ply(path, form="binary_little_endian", has_harmonics=True):
    names, table = capture()
    names = names if has_harmonics else names[:14]
    table = table[:, :len(names)]
    header = f"ply\nformat {form} 1.0\nelement vertex {len(table)}\n"
    header += "".join(f"property float {name}\n" for name in names) + "end_header\n"
    text = "\n".join(map(words, table)).encode()
    binary = table.astype(">f4" if "big" in form else "<f4").tobytes()
    path.write_bytes(header.encode() + (text if form == "ascii" else binary))


def write_splat(path):
    _, table = capture()
    floats = np.column_stack([table[:, :3], np.exp(table[:, 4:7])]).astype("<f4").view(np.uint8)
    colours = np.column_stack([0.5 + 0.2820948 * table[:, 11:14], 1 / (1 + np.exp(-table[:, 3]))])
    path.write_bytes(np.hstack([floats, as_bytes(colours * 255),
                                as_bytes(table[:, 7:11] * 128 + 128)]))


def write_spz(path):
    """Version 2. Turning y and z round changes the signs of their harmonics."""
    _, table = capture()
    places = np.round(table[:, :3] * (1, -1, -1) * 4096).astype("<i4").copy().view(np.uint8)
    rest = table[:, 14:].reshape(-1, 3, 3).transpose(0, 2, 1) * [[-1], [-1], [1]]
    arrays = [
        places.reshape(-1, 4)[:, :3], 255 / (1 + np.exp(-table[:, 3])),
        (table[:, 11:14] * 0.15 + 0.5) * 255, (table[:, 4:7] + 10) * 16,
        (table[:, 8:11] * (1, -1, -1) + 1) * 127.5, rest * 128 + 128,
    ]
    header = b"NGSP" + struct.pack("<2I4B", 2, len(table), 1, 12, 0, 0)
    path.write_bytes(gzip.compress(header + b"".join(as_bytes(one).tobytes() for one in arrays)))


def write_sog(path):
    _, table = capture()
    places = np.round((np.sign(table[:, :3]) * np.log1p(abs(table[:, :3])) + 1) * 65535 / 2)
    full = np.full(len(table), 255)
    pictures = {
        "l": (places % 256, full), "u": (places // 256, full),
        "q": ((table[:, 8:11] * 2**0.5 + 1) * 127.5, full - 3),
        "s": ((table[:, 4:7] + 4) * 85, full),
        "c": ((table[:, 11:14] + 1) * 127.5, 255 / (1 + np.exp(-table[:, 3]))),
    }
    index = {
        "version": 2, "count": len(table), "quats": {"files": ["q.webp"]},
        "means": {"mins": [-1] * 3, "maxs": [1] * 3, "files": ["l.webp", "u.webp"]},
        "scales": {"codebook": [round(k / 85 - 4, 3) for k in range(256)], "files": ["s.webp"]},
        "sh0": {"codebook": [round(k / 127.5 - 1, 3) for k in range(256)], "files": ["c.webp"]},
    }
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("meta.json", json.dumps(index))
        for name, channels in pictures.items():
            picture = io.BytesIO()
            pixels = as_bytes(np.column_stack(channels)).reshape(5, 8, 4)
            Image.fromarray(pixels).save(picture, "webp", lossless=True)
            archive.writestr(f"{name}.webp", picture.getvalue())


VOLUMES = {
    "nii": write_nifti, "nrrd": write_nrrd, "mha": write_meta_image, "mrc": write_mrc,
    "vti": write_vti, "tif": write_tiff,
}
CAPTURES = {"ply": write_ply, "splat": write_splat, "spz": write_spz, "sog": write_sog}

if __name__ == "__main__":
    MARKS = {1000: (2, 0, 0)}
    for ending, write in {**VOLUMES, **CAPTURES}.items():
        seed = pathlib.Path(sys.argv[1], f"seed.{ending}")
        write(seed, **({"size": (6, 7, 5)} if ending in VOLUMES else {}))
        seed.write_bytes(f"{ending}\n".encode() + seed.read_bytes())
