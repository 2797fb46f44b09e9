"""Bad input gets one message that names the cause, and changes no file."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from harness import COMMAND, RASTERS, UTM, contents, grid, refusal, rough_terrain, route, save, start
from osgeo import gdal

HEADER = "ncols 2\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize {}\n"


def refused(folder, dem, *flags, **options):
    return refusal(folder, "route", dem, "-o", "new/out", *flags, **options)


def blank(path, side):
    gdal.GetDriverByName("GTiff").Create(str(path), side, side, 1, gdal.GDT_Float32, ["SPARSE_OK=YES"]).FlushCache()
    return path


def test_a_missing_file(tmp_path):
    assert "No such file" in refused(tmp_path, "absent.tif")


@pytest.mark.parametrize("options", [[], ["TILED=YES"], ["COMPRESS=DEFLATE", "TILED=YES"]])
def test_a_truncated_file(tmp_path, options):
    dem = save(tmp_path / "dem.tif", rough_terrain(512, 512), options=options)
    dem.write_bytes(dem.read_bytes()[:-9000])
    assert "truncated" in refused(tmp_path, dem)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER.format(1) + "1 2\n3 4\n", "4 values for 3 rows"),
        (HEADER.format(0) + "1 2\n3 4\n5 6\n", "cell size of zero"),
        (HEADER.format(-1) + "1 2\n3 4\n5 6\n", "negative cell size"),
        ("a shopping list\n", "not recognized"),
    ],
)
def test_bad_text(tmp_path, text, cause):
    (tmp_path / "dem.asc").write_text(text)
    assert cause in refused(tmp_path, "dem.asc")


@pytest.mark.parametrize(
    ("values", "labels", "flags", "cause"),
    [
        (grid("2 1"), {"transform": (0, 30, 5, 0, 5, -30)}, [], "rotated"),
        (grid("2 1"), {"transform": (5, 0, 0, 5, 0, -30)}, [], "cell size of zero"),
        (grid("2 1 / 3 inf"), {}, [], "infinite value at row 1, column 1 (x 500045, y 3999955)"),
        (grid("-inf 1 / 3 4"), {"transform": (0, 2, 0, 0, 0, 2)}, [], "infinite value at row 0, column 0"),
        (grid("nan nan"), {}, [], "every cell is nodata"),
        (grid("1 1e18", "int64"), {}, [], "beyond 2^52"),
        (grid("2 1", "complex64"), {}, [], "complex"),
        (np.ones((3, 2, 2)), {}, [], "3 bands; choose one with --band"),
        (grid("2 1"), {}, ["--band", 2], "has 1 band"),
        (grid("2 1"), {}, ["--crs", "EPSG:4326"], "does not fit on the globe"),
        (grid("2 1"), {}, ["--crs", "moon"], "--crs moon"),
        (grid("2 1"), {}, ["--encoding", "arc"], "whitebox"),
        (grid("2 1"), {}, ["--nodata", "none"], "--nodata"),
        (grid("2 1"), {}, ["--weights", ""], "--weights: the value is empty"),
    ],
)
def test_bad_rasters_and_flags(tmp_path, values, labels, flags, cause):
    assert cause in refused(tmp_path, save(tmp_path / "dem.tif", values, **labels), *flags)


@pytest.mark.parametrize(
    ("flag", "values", "labels", "cause"),
    [
        ("--outlets", "1 / 1", {}, "2 rows by 1 column, not 1 row by 2 columns"),
        ("--weights", "1 1", {"transform": (UTM[0] + 15, *UTM[1:])}, "x 500015 to 500075"),
        ("--weights", "1 1", {"crs": "EPSG:32617"}, "zone 17N"),
        ("--weights", "1 inf", {}, "other.tif has an infinite value"),
    ],
)
def test_bad_masks_and_weights(tmp_path, flag, values, labels, cause):
    other = save(tmp_path / "other.tif", grid(values), **labels)
    assert cause in refused(tmp_path, save(tmp_path / "dem.tif", grid("2 1")), flag, other)


def test_a_mosaic_with_a_missing_tile(tmp_path):
    tile = save(tmp_path / "tile.tif", grid("2 1"))
    gdal.BuildVRT(str(tmp_path / "mosaic.vrt"), [str(tile)]).FlushCache()
    tile.unlink()
    assert "tile.tif" in refused(tmp_path, "mosaic.vrt")


def test_no_input_is_overwritten(tmp_path):
    dem = save(tmp_path / "dem.tif", grid("2 1"))
    save(tmp_path / "filled.tif", grid("2 1"))
    (tmp_path / "link.tif").symlink_to("filled.tif")
    gdal.BuildVRT(str(tmp_path / "inner.vrt"), [str(tmp_path / "filled.tif")]).FlushCache()
    gdal.BuildVRT(str(tmp_path / "outer.vrt"), [str(tmp_path / "inner.vrt")]).FlushCache()
    for inputs in (["filled.tif"], ["link.tif"], ["outer.vrt"], [dem, "--weights", "filled.tif"]):
        assert "would overwrite the input" in refusal(tmp_path, "route", *inputs, "-o", "new/..")


def test_an_unwritable_folder(tmp_path):
    dem = save(tmp_path / "dem.tif", grid("2 1"))
    assert "cannot write to the folder dem.tif/out" in refusal(tmp_path, "route", dem, "-o", "dem.tif/out")
    (tmp_path / "area.tif").mkdir()
    assert "a folder has that name" in refusal(tmp_path, "route", dem, "-o", ".")


@pytest.mark.parametrize(("limit", "name"), [(1000, "filled.tif"), (50000, "rivers.png")])
def test_a_full_disk_leaves_earlier_results_whole(tmp_path, limit, name):
    route(save(tmp_path / "earlier.tif", grid("2 1")), folder=tmp_path / "new/out")
    dem = save(tmp_path / "dem.tif", rough_terrain(60, 60))
    message = refused(tmp_path, dem, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert f"cannot write new/out/{name}" in message


def test_new_results_replace_stale_statistics(tmp_path):
    (tmp_path / "area.tif.aux.xml").write_text("<PAMDataset/>")
    route(save(tmp_path / "dem.tif", grid("2 1")), folder=tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {"dem", "rivers", *RASTERS}


def test_an_interrupt_leaves_nothing(tmp_path):
    dem = blank(tmp_path / "dem.tif", 4000)
    before = contents(tmp_path)
    with subprocess.Popen([COMMAND, "route", dem, "-o", tmp_path / "out"]) as run:
        while run.poll() is None and not (tmp_path / "out").exists():
            time.sleep(0.005)
        run.terminate()
    assert run.returncode == -signal.SIGTERM
    assert contents(tmp_path) == before


def test_a_grid_too_large_for_any_memory(tmp_path):
    assert " bytes (" in refused(tmp_path, blank(tmp_path / "dem.tif", 2000000), timeout=20)


@pytest.mark.skipif(os.environ.get("THALWEG_SANITIZE") == "1", reason="AddressSanitizer reserves terabytes")
def test_a_grid_too_large_for_a_memory_cap_and_a_flag_that_needs_one_piece(tmp_path):
    dem = blank(tmp_path / "dem.tif", 16000)
    capped = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))}
    message = refused(tmp_path, dem, "--kept", 0.5, **capped)
    assert "16,000 rows by 16,000 columns, needs" in message
    assert "--kept does not work in parts" in message


@pytest.mark.parametrize("line", ["evolve", "evolve --size 0", "evolve --size 9 --steps -1", "watershed dem.tif"])
def test_a_bad_command_line_has_status_2(tmp_path, line):
    assert start(*line.split(), "-o", "out", cwd=tmp_path).returncode == 2


def test_a_failure_carries_the_warning_that_explains_it(tmp_path):
    save(tmp_path / "dem.tif", rough_terrain(), None, None)
    message = refusal(tmp_path, "streams", "dem.tif", "--min-area", "0.5", "-o", "out")
    assert "no cell drains" in message
    assert "cells as 1 m" in message


def test_a_summary_that_cannot_be_written_is_a_failure(tmp_path):
    with open("/dev/full", "w") as full:
        done = subprocess.run([COMMAND, "evolve", "--size", "9", "-o", tmp_path], stdout=full, check=False)
    assert done.returncode == 1
