"""What is installed or packaged works away from the source and the build."""

import gzip
import os
import pathlib
import re
import subprocess

BUILD = pathlib.Path(os.environ["EPIPOLE"]).parents[1]


def run(*words):
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_user(root, target, *options):
    run("cmake", "-S", root / "tests/product/user", "-B", "user", "-G", "Ninja", *options)
    run("cmake", "--build", "user", "--target", target)
    return run(f"user/{target}")


def test_the_package_has_the_program_its_manual_and_its_completion(root):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", os.getcwd())
    [package] = pathlib.Path().glob("epipole_*.deb")
    assert "libassimp" in run("dpkg-deb", "--field", package, "Depends")
    assert "libglm-dev" in run("dpkg-deb", "--field", package, "Suggests")
    run("dpkg-deb", "--extract", package, "root")
    program = "root/usr/bin/epipole"
    run(program, "render", "demo:shapes", "--display", "lkg-portrait", "--size", "30x40")
    assert pathlib.Path("shapes_qs8x6a0.75.png").read_bytes().startswith(b"\x89PNG")

    manual = gzip.decompress(pathlib.Path("root/usr/share/man/man1/epipole.1.gz").read_bytes())
    assert b'.SS "epipole ar composite"' in manual and rb"\-\-turntable" in manual

    def completed(*words):
        script = (
            'source root/usr/share/bash-completion/completions/epipole; COMP_WORDS=("$@"); '
            'COMP_CWORD=$(($# - 1)); _epipole "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"'
        )
        return run("bash", "-c", script, "bash", program, *words).split()

    assert completed("ren") == ["render"]
    assert completed("study", "sim") == ["simulate"]
    assert completed("render", "a.glb", "--turn") == ["--turntable"]
    assert completed("render", "--display", "lkg-por") == ["lkg-portrait"]
    assert completed("render", "--display", "na") == []
    assert completed("render", "--cues", "sha") == ["shadow"]
    assert completed("render", "--cues", "fog,sha") == ["fog,shadow"]
    assert completed("render", "--cues", "all,-sha") == ["all,-shadow"]
    assert completed("render", "--display", "=", "lkg-por") == ["lkg-portrait"]
    assert completed("render", "--cues", "=", "fog", "=", "0.5,sha") == ["0.5,shadow"]
    assert completed("render", "--up", "") == ["auto", "y", "z", "x", "-y", "-z", "-x"]
    assert completed("render", "--lighting", "") == ["auto", "studio", "scene"]
    assert completed("render", "--renderer", "") == ["cpu", "gpu"]
    assert completed("render", "--colormap", "v") == ["viridis"]
    assert completed("advise", "--task", "p") == ["positions", "paths", "points", "presence"]
    assert completed("render", "mod") == []


def test_a_project_finds_the_installed_library(root):
    run("cmake", "--install", BUILD, "--prefix", "before")
    os.rename("before", "moved")
    assert build_user(root, "drawing", f"-DCMAKE_PREFIX_PATH={os.getcwd()}/moved") == "48 views\n"

    pathlib.Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(asker C CXX)\nfind_package(epipole QUIET)\n"
        'message(STATUS "found ${epipole_FOUND}: ${epipole_NOT_FOUND_MESSAGE}")\n'
    )
    said = run("cmake", "-B", "asker", f"-DCMAKE_PREFIX_PATH={os.getcwd()}/moved",
               "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON")
    assert "found 0: it lacks libraries. On Debian, install: libhwy-dev\n" in said


def test_the_examples_of_the_core_need_no_file_format_and_no_socket(root):
    run("cmake", "--install", BUILD, "--prefix", "prefix")
    names = ("cave", "lens_array")
    for name in names:
        text = (root / f"examples/{name}.cpp").read_text()
        assert text.count("\n") < 100
        pathlib.Path(f"{name}.cpp").write_text(text)
    pathlib.Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(own CXX)\n"
        "find_package(epipole 0.2 REQUIRED COMPONENTS core)\n"
        "foreach(name cave lens_array)\nadd_executable(${name} ${name}.cpp)\n"
        "target_link_libraries(${name} epipole::core)\nendforeach()\n"
    )
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("assimp", "OpenEXR", "draco")]
    run("cmake", "-B", "own", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={os.getcwd()}/prefix", *absent)
    run("cmake", "--build", "own")
    for name in names:
        run(f"own/{name}")
        assert pathlib.Path(f"{name}.ppm").stat().st_size > 1_000_000
        assert not re.search("zmq|sodium|assimp|EXR|jpeg|glib", run("ldd", f"own/{name}"))
        assert not re.search(r" U (socket|connect|getaddrinfo)", run("nm", "-D", f"own/{name}"))


def test_a_project_fetches_the_core_without_the_other_packages(root):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("OpenCV", "embree", "Boost")]
    source = f"-DFETCHCONTENT_SOURCE_DIR_EPIPOLE={root}"
    assert build_user(root, "hosting", "-DFETCH_FROM=unused", source, *absent) == "12 triangles\n"
