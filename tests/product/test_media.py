"""Volumes and splats, from files that other programs or their specifications lay out."""

import gzip
import json
import os
import pathlib
import struct
import tarfile
import zipfile

import media_files as files
import nibabel
import numpy as np
import pytest
import scipy.ndimage
from PIL import Image

SHARED = pathlib.Path(os.environ["EPIPOLE_SHARED_DATA"])
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the public test data is absent")


@pytest.fixture
def draw(epipole):
    def run(*words, size="160x160"):
        done = epipole("render", *words, "--size", size, "--background", "black",
                       "-o", "a.png", "--json")
        assert done.returncode == 0, done.stderr
        run.report, run.errors = json.loads(done.stdout), done.stderr
        return np.asarray(Image.open("a.png").convert("RGB"), float)

    return run


def psnr(one, other):
    return 10 * np.log10(255**2 / max(((one - other) ** 2).mean(), 1e-9))


def marks_in(picture):
    """The middle of each ball from the smallest on, in pixels to the right and up."""
    labels, count = scipy.ndimage.label(picture.max(-1) > 20)
    assert count == 3
    balls = sorted((np.argwhere(labels == k) for k in (1, 2, 3)), key=len)
    return np.array([ball.mean(0)[::-1] * (1, -1) for ball in balls])


@pytest.mark.parametrize("name, write, options", [
    ("a.nii.gz", files.write_nifti, {}),
    ("A.NII", files.write_nifti, {"form": "qform", "order": ">"}),
    ("a.nii", files.write_nifti, {"kind": nibabel.Nifti2Image}),
    ("a.nrrd", files.write_nrrd, {}),
    ("a.nrrd", files.write_nrrd, {"encoding": "ascii", "space": "RAS"}),
    ("a.nhdr", files.write_nrrd, {"encoding": "raw"}),
    ("a.mha", files.write_meta_image, {}),
    ("a.mrc", files.write_mrc, {}),
    ("a.vti", files.write_vti, {}),
    ("a.vti", files.write_vti, {"form": "binary"}),
    ("a.vti", files.write_vti, {"form": "ascii"}),
    ("a.tif", files.write_tiff, {}),
    ("scan", files.write_dicom, {}),
    ("scan", files.write_dicom, {"is_enhanced": True}),
])
def test_left_front_and_top_are_where_they_belong(draw, name, write, options):
    write(pathlib.Path(name), **options)
    # Facing a patient, their left is on our right. From their left, their front is on our left.
    for azimuth, expected in (0, [(1, 0), (0, 0), (0, 1)]), (90, [(0, 0), (-1, 0), (0, 1)]):
        found = marks_in(draw(
            name, "--iso-value", 500, "--camera-orthographic", "--camera-azimuth-angle",
            azimuth, "--camera-elevation-angle", 0,
        ))
        found -= found[1 if azimuth == 0 else 0]
        assert found[2, 1] > 30
        assert np.abs(found / found[2, 1] - expected).max() < 0.07
    assert "left and right" not in draw.errors
    assert draw.report["voxels"] > 50_000


def test_a_folder_of_series_gives_the_largest_and_nothing_of_the_patient(epipole, draw):
    files.write_dicom(pathlib.Path("disc/a"), series=2, count=20)
    files.write_dicom(pathlib.Path("disc/a"), series=5)
    pathlib.Path("disc/readme.txt").write_text("Doe^Jane")
    largest = draw("disc/")
    assert "5 (46 slices), 2 (20 slices)" in draw.errors
    assert (draw("disc/a/5I0") == largest).all()
    assert draw("disc", "--series", 2) is not None and draw.report["voxels"] == 40 * 44 * 20
    assert "no series 7" in epipole("render", "disc", "--series", 7).stderr

    files.write_nifti(pathlib.Path("a.nii"))
    for source in "disc", "a.nii":
        runs = [
            epipole("render", source, "--size", "32x32", "--json", "-o", "out.png"),
            epipole("record", source, "-o", "out.eprec"),
            epipole("advise", source, "--size", "32x32", "-o", "out.html"),
        ]
        assert [run.returncode for run in runs] == [0, 0, 0]
        assert not any("Doe" in run.stdout + run.stderr for run in runs)
        assert not any(b"Doe^" in path.read_bytes() for path in pathlib.Path().glob("out.*"))


def test_a_file_that_does_not_say_how_it_lies_gets_a_warning(draw):
    pathlib.Path("a.raw").write_bytes(bytes(range(64)))
    pathlib.Path("a.mhd").write_bytes(
        b"\xef\xbb\xbf\r\nndims=3\r\nDIMSIZE = 4 4 4\r\n\r\nElementType = met_uchar\r\n"
        b"ElementDataFile = A.RAW"
    )
    assert draw("a.mhd").max() > 100
    assert "left and right may be swapped" in draw.errors


def test_modes_windows_and_cuts(draw):
    files.write_nrrd(pathlib.Path("a.nrrd"))
    camera = "--camera-position 0,-200,0 --camera-focal-point 0,0,0 --camera-view-angle 12".split()

    def balls(*words):
        """Whether the left, the front and the top one show, which are 53 pixels apart."""
        picture = draw("a.nrrd", *camera, *words).max(-1)
        return [bool(picture[y, x] > 40) for x, y in ((133, 80), (80, 80), (80, 27))]

    assert balls() == [True, True, True]
    colours = draw("a.nrrd", *camera)[[80, 80, 27], [133, 80, 80]]
    assert len({tuple(np.argsort(colour)) for colour in colours}) > 1, "labels differ in hue"
    assert balls("--iso-value", 1500) == [False, True, True]
    assert balls("--volume-mode", "maximum", "--window-level", "200,2500") == [False, False, True]
    assert balls("--crop", "0,0.6,0,1,0,1") == [False, True, True]
    assert balls("--clip", "0,0,1,0.6") == [True, True, False]
    assert balls("--iso-value", 5000) == [False, False, False]
    assert "nothing of it shows" in draw.errors


def test_a_signed_map_is_red_above_and_blue_below(draw):
    x, y, z = np.mgrid[-1:1:30j, -1:1:30j, -1:1:30j]
    values = 6 * np.sign(x) * np.exp(-30 * ((abs(x) - 0.5) ** 2 + y**2 + z**2))
    for background in 0, np.nan:
        image = np.where(abs(values) > 2, values, background).astype(np.float32)
        nibabel.save(nibabel.Nifti1Image(image, np.eye(4)), "z.nii")
        picture = draw("z.nii", "--camera-azimuth-angle", 0)
        redness = picture[..., 0] - picture[..., 2]
        assert redness[:, :70].max() > 60 and redness[:, 90:].min() < -60
        assert picture[:, 75:85].max() == 0
    assert 0.02 < (draw("z.nii", "--iso-value=-4").max(-1) > 30).mean() < 0.7


def test_wild_values_do_not_spoil_the_rest(draw):
    values, _ = files.phantom(np.eye(3))

    def picture_of(array):
        nibabel.save(nibabel.Nifti1Image(array, np.eye(4)), "a.nii")
        return draw("a.nii")

    large = np.where(values == 3000, 6e8, values).astype("i4")
    assert (picture_of(large) == picture_of(values)).all()
    noisy = (values + np.random.default_rng(1).normal(0, 30, values.shape) + 200).astype("f4")
    plain = picture_of(noisy)
    noisy[20, 22, 30] = 1e9
    assert psnr(picture_of(noisy), plain) > 25


def test_a_folder_of_slices_is_a_stack(draw):
    files.write_tiff(pathlib.Path("a.tif"))
    pathlib.Path("slices").mkdir()
    with Image.open("a.tif") as stack:
        for k in range(stack.n_frames):
            stack.seek(k)
            Image.fromarray(np.asarray(stack).astype(np.uint16)).save(f"slices/z{k}.tif")
    assert (draw("slices", "--spacing", "1,1,1.5") == draw("a.tif")).all()


def test_a_damaged_dicom_file_matters_only_in_its_own_series(epipole):
    files.write_dicom(pathlib.Path("disc"), series=2, count=5)
    files.write_dicom(pathlib.Path("disc"), series=5)
    pathlib.Path("disc/2I7").write_bytes(pathlib.Path("disc/2I7").read_bytes()[:-900])
    assert epipole("render", "disc", "--size", "16x16").returncode == 0
    assert "2I7 is damaged" in epipole("render", "disc", "--series", 2).stderr


def test_a_transfer_function_may_be_a_table_of_any_kind_or_slicers(draw):
    files.write_nrrd(pathlib.Path("a.nrrd"))
    texts = {
        "a.csv": "value,colour,opacity\n500,red,0\n1500,#0000ff,0.5\n",
        "b.txt": "My look\r\n\r\nValue;R;G;B;Alpha\r\n1500;0;0;255;0,5\r\n500;255;0;0;0\r\n",
        "c.vp": "1\n1\n0.9\n0.1\n0.2\n10\n4 500 0 1500 0.5\n4 0 1 255 1\n8 500 1 0 0 1500 0 0 1\n",
    }
    pictures = []
    for name, text in texts.items():
        pathlib.Path(name).write_text(text)
        pictures.append(draw("a.nrrd", "--transfer", name))
    assert pictures[0][..., 2].max() > 150
    assert all((picture == pictures[0]).all() for picture in pictures)


def test_the_formats_of_splats_agree(draw):
    pathlib.Path("b").mkdir()
    files.write_ply(pathlib.Path("a.ply"))
    files.write_ply(pathlib.Path("b/a.ply"), has_harmonics=False)
    whole, plain = draw("a.ply"), draw("b/a.ply")
    assert (draw.report["splats"], draw.report["points"]) == (40, 0)
    assert psnr(whole, plain) < 40, "the harmonics show"
    for form in "ascii", "binary_big_endian":
        files.write_ply(pathlib.Path("c.ply"), form)
        assert psnr(draw("c.ply"), whole) > 60
    for ending, expected in ("spz", whole), ("splat", plain), ("sog", plain):
        files.CAPTURES[ending](pathlib.Path(f"a.{ending}"))
        assert psnr(draw(f"a.{ending}"), expected) > 42, ending
    draw("a.ply", "--clip", "1,0,0")
    assert 10 < draw.report["splats"] < 30


def test_recordings_keep_volumes_and_splats(epipole, draw):
    files.write_nrrd(pathlib.Path("a.nrrd"))
    files.write_ply(pathlib.Path("a.ply"))
    for words in ["a.nrrd", "--clip", "0,0,1,0.8"], ["a.ply"]:
        assert epipole("record", *words, "-o", "a.eprec").returncode == 0
        assert (draw("a.eprec") == draw(*words)).all()


@pytest.mark.parametrize("ending", [*files.VOLUMES, *files.CAPTURES, "dcm"])
def test_a_file_that_is_cut_short_is_refused(epipole, ending):
    path = pathlib.Path("all." + ending)
    if ending == "dcm":
        files.write_dicom(pathlib.Path(), is_enhanced=True)
    else:
        {**files.VOLUMES, **files.CAPTURES}[ending](path)
    whole = path.read_bytes()
    for length in 40, len(whole) // 2 + 1, len(whole) * 9 // 10 + 1:
        path.write_bytes(whole[:length])
        done = epipole("render", path, "--size", "16x16")
        assert done.returncode == 1 and str(path) in done.stderr, length


def test_a_header_that_claims_too_much_is_refused(epipole):
    nrrd = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: {0} {0} {0}\nencoding: {1}\n\n"
    for name, data, cause in (
        ("a.nrrd", nrrd.format(999, "raw").encode() + bytes(99), "cut short"),
        ("a.nrrd", nrrd.format(999, "gzip").encode() + gzip.compress(bytes(9999)), "cut short"),
        ("a.nrrd", nrrd.format(1001, "raw").encode() + bytes(99), "past the limit"),
        ("a.spz", gzip.compress(b"NGSP" + struct.pack("<2I4B", 3, 29 * 10**6, 3, 12, 0, 0)),
         "cut short"),
        ("a.ply", b"ply\nformat binary_little_endian 1.0\nelement vertex 29000000\n"
         b"property float scale_0\nproperty float rot_0\nend_header\n", "cut short"),
    ):
        pathlib.Path(name).write_bytes(data)
        assert cause in epipole("render", name).stderr


@needs_shared
def test_the_forms_of_real_captures_agree(draw):
    camera = "--camera-position 1.5,1.5,3 --camera-focal-point 0,0.4,0".split()
    first, *others = (
        draw(SHARED / "splats/playbot_small" / name, *camera, size="240x240")
        for name in ("playbot_small.ply", "sog", "playbot_small.glb",
                     "playbot_small.compressed.ply",
                     "playbot_small_v3.spz", "playbot_small_v4.spz")
    )
    assert first.std() > 15
    assert min(psnr(first, other) for other in others) > 42
    # These three are far apart, so one is looked at closely. A .splat has no harmonics.
    x, y, z = struct.unpack("<3f", (SHARED / "splats/train3/train3.splat").read_bytes()[:12])
    camera = [f"--camera-position={-x},{-y},{z + 0.3}", f"--camera-focal-point={-x},{-y},{z}"]
    first, *others = (draw(SHARED / f"splats/train3/train3.{end}", *camera)
                      for end in ("ply", "spz", "splat"))
    assert first.max() > 10
    assert min(psnr(first, other) for other in others) > 40


@needs_shared
def test_real_volumes_show_something_with_no_options(draw):
    with tarfile.open(SHARED / "volumes/ge_head_ct_dicom.tar.xz") as archive:
        archive.extractall()
    with zipfile.ZipFile(SHARED / "volumes/neuron.tif.zip") as archive:
        archive.extractall()
    names = "ch2.nii.gz brain1_image.nrrd HeadMRVolume.mhd EMD-3001.map EMD-3197.map".split()
    for path in "GE", "test.tif", *(SHARED / "volumes" / name for name in names):
        shown = draw(path).max(-1) > 30
        assert 0.02 < shown.mean() < 0.8, path
        assert max(shown.any(0).mean(), shown.any(1).mean()) > 0.7, path
