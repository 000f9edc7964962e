"""The table in docs/architecture.md is the rule."""

import re


def test_a_folder_includes_only_those_above_it(root):
    order = re.findall(r"^\| `src/(\w+)`", (root / "docs/architecture.md").read_text(), re.M)
    assert sorted(order) == sorted(path.name for path in (root / "src").iterdir() if path.is_dir())
    for place, folder in enumerate(order):
        for path in (root / "src" / folder).rglob("*.[ch]*"):
            included = set(re.findall(r'#include "([^/"]+)/', path.read_text()))
            assert included <= {"epipole", *order[:place + 1]}, path


def test_public_headers_include_no_private_ones(root):
    headers = list((root / "include/epipole").iterdir())
    assert headers
    for path in headers:
        assert set(re.findall(r'#include "([^/"]+)', path.read_text())) <= {"epipole"}, path
