"""The table in docs/internals/architecture.md is the rule."""

import os
import re
import subprocess

SYSTEM_CALLS = re.compile(
    r"#include <(unistd|fcntl|signal|spawn|netdb|malloc|pthread|poll"
    r"|(sys|linux|arpa|netinet)/\w+)\.h>"
    r"|#include <csignal>|\b(getenv|setenv|isatty)\("
)


def sources_in(folder):
    paths = [path for path in folder.rglob("*") if path.suffix in (".h", ".cpp")]
    assert paths, folder
    return paths


def includes_of(path):
    return re.findall(r'#include "([^"]+)"', path.read_text())


def test_a_folder_includes_only_those_above_it(root):
    table = (root / "docs/internals/architecture.md").read_text()
    order = re.findall(r"^\| `src/([\w/]+)`", table, re.M)

    def place_of(name):
        """A subfolder without a row of its own counts as part of its parent."""
        rows = [row for row in order if name.startswith(row + "/")]
        assert rows, name
        return order.index(max(rows, key=len))

    used = set()
    for path in sources_in(root / "src"):
        place = place_of(str(path.relative_to(root / "src")))
        used.add(place)
        for name in includes_of(path):
            assert name.startswith("epipole/") or place_of(name) <= place, (path, name)
    assert len(used) == len(order)


def test_neither_renderer_includes_the_other(root):
    for own, other in ("cpu", "gpu"), ("gpu", "cpu"):
        for path in sources_in(root / "src/render" / own):
            assert not [name for name in includes_of(path) if f"render/{other}/" in name], path


def test_public_headers_and_front_ends_include_no_private_header(root):
    for folder in ("include", "app", "python", "examples"):
        for path in sources_in(root / folder):
            for name in includes_of(path):
                assert name.startswith("epipole/") or (path.parent / name).exists(), (path, name)
                assert ".." not in name, (path, name)


def test_only_the_platform_folder_calls_the_system(root):
    for folder in ("src", "include", "app", "python"):
        for path in sources_in(root / folder):
            if not path.is_relative_to(root / "src/platform"):
                assert not SYSTEM_CALLS.search(path.read_text()), path


def test_the_page_of_options_and_pythons_keywords_are_the_tables(root):
    program = os.environ["EPIPOLE"]
    table = subprocess.run([program, "options"], capture_output=True, text=True).stdout
    if "study run\t--participant" in table:  # A build without some commands lists fewer.
        subprocess.run([root / "scripts/write-options", program, "--check"], check=True)
    assert "render\t--turntable\t" in table
