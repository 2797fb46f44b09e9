"""The rules of the tree, which CONTRIBUTING.md gives."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIBRARY, APP = ROOT / "include/thalweg", ROOT / "app"
# A room may include itself and the rooms of earlier levels.
LIBRARY_LEVELS = [
    "version",
    "core",
    "unroll",
    "raster bits",
    "section gemm flow stencil",
    "layers parts",
    "landscape mpi",
]
APP_LEVELS = ["base", "place", "files picture compute", "commands", "alone mpi"]


def sources(folder):
    return sorted(folder.rglob("*.[hc]pp"))


def room_of(path, top):
    return path.resolve().relative_to(top.resolve()).parts[0].removesuffix(".hpp")


@pytest.mark.parametrize(("top", "levels"), [(LIBRARY, LIBRARY_LEVELS), (APP, APP_LEVELS)], ids=["library", "app"])
def test_includes_point_one_way(top, levels):
    level = {room: number for number, rooms in enumerate(levels) for room in rooms.split()}
    wrong = []
    for path in sources(top):
        if path in (LIBRARY / "thalweg.hpp", LIBRARY / "flow.hpp"):  # they only gather others
            continue
        for name in re.findall(r'#include "(\S+\.hpp)"', path.read_text()):
            own, other = room_of(path, top), room_of((path.parent if top == LIBRARY else top) / name, top)
            if own != other and level[other] >= level[own]:
                wrong.append(f"{path.relative_to(ROOT)} includes {name}")
    assert wrong == []


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in [*sources(LIBRARY), *sources(APP)])
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


def test_no_module_opens_the_detail_of_another():
    assert [path for path in sources(LIBRARY) if re.search(r"using namespace \w*flow::", path.read_text())] == []


def test_the_index_has_every_public_call():
    index = (ROOT / "docs/index.md").read_text()
    missing = set()
    for path in sources(LIBRARY):
        if "detail" not in path.parts:
            public = re.sub(r"namespace detail\b.*?// namespace detail\S*", "", path.read_text(), flags=re.DOTALL)
            for name in re.findall(
                r"^(?!using|template|concept|namespace)[\w\[][^=(\n]* (\w+)\(", public, re.MULTILINE
            ):
                missing |= {name} - set(re.findall(r"\w+", index))
    assert missing == set()
