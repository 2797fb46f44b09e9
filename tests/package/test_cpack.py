"""The command works from each kind of package, unpacked and run outside the checkout."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from osgeo import gdal
from shell import ROOT, run

BUILD = Path(os.environ["THALWEG_BUILD_TREE"])
SAMPLE = "examples/data/jacksboro.tif"
HAS_MPI_COMMAND = (BUILD / "bin/thalweg-mpi").exists()


def pack(generator: str, folder: Path) -> None:
    run("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", folder)


def cells(path: Path) -> bytes:
    return bytes(gdal.Open(str(path)).ReadRaster())


def check_prefix(prefix: Path, work: Path) -> None:
    """The packed command routes the packed sample as the build tree's does, and the headers are there to be found."""
    work.mkdir()
    shutil.copy(prefix / "share/doc/thalweg" / SAMPLE, work / "dem.tif")
    summary = json.loads(run(prefix / "bin/thalweg", "route", "dem.tif", "-o", "packed", "--json", cwd=work))
    assert summary["valid_cells"] == 344 * 403
    run(BUILD / "bin/thalweg", "route", ROOT / SAMPLE, "-o", work / "built")
    for name in ("filled.tif", "directions.tif", "accumulation.tif", "area.tif", "rivers.png"):
        assert cells(work / "packed" / name) == cells(work / "built" / name)

    def headers(root: Path) -> set[Path]:
        return {path.relative_to(root) for path in (root / "include").rglob("*.hpp")}

    assert headers(prefix) == headers(ROOT)
    assert (prefix / "share/cmake/thalweg/thalwegConfig.cmake").exists()


def test_the_tarball_works_wherever_it_is_unpacked(tmp_path: Path) -> None:
    pack("TGZ", tmp_path)
    [tarball] = tmp_path.glob("*.tar.gz")
    shutil.unpack_archive(tarball, tmp_path / "unpacked")
    [prefix] = (tmp_path / "unpacked").iterdir()
    check_prefix(prefix, tmp_path / "work")
    assert (prefix / "bin/thalweg-mpi").exists() == HAS_MPI_COMMAND


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_deb_needs_gdal_and_no_mpi(tmp_path: Path) -> None:
    pack("DEB", tmp_path)
    [package] = tmp_path.glob("thalweg_*.deb")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", tmp_path / "work")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libgdal" in depends
    assert "mpi" not in depends

    is_native = re.search("^THALWEG_CPU_FLAGS:.*native", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    assert ("native" in run("dpkg-deb", "--field", package, "Version")) == bool(is_native)

    others = list(tmp_path.glob("thalweg-mpi_*.deb"))
    assert len(others) == HAS_MPI_COMMAND
    for other in others:
        assert "./usr/bin/thalweg-mpi" in run("dpkg-deb", "--contents", other)
        assert "mpi" in run("dpkg-deb", "--field", other, "Depends")
