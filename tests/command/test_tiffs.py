"""GeoTIFFs and their mosaics, which the command reads and writes in pieces, against GDAL's own reading."""

import os

import numpy as np
import pytest
from harness import RASTERS, SAMPLE, UTM, load, refusal, rough_terrain, route, save
from osgeo import gdal
from vectors import layers

LAYOUTS = [
    "",
    "COMPRESS=LZW BLOCKYSIZE=7",
    "COMPRESS=DEFLATE BLOCKYSIZE=5000",
    "TILED=YES COMPRESS=DEFLATE PREDICTOR=2",
    "TILED=YES BLOCKXSIZE=48 BLOCKYSIZE=1024 BIGTIFF=YES ENDIANNESS=BIG",
]


def ramp(rows, columns, dtype="float32"):
    """Without depressions, so filled.tif is what was read. Each cell differs from all those near it."""
    return np.add.outer(np.arange(rows) * 3, np.arange(columns) * 7).astype(dtype)


def as_read(dem, *flags):
    return route(dem, "--only", "filled", *flags)["filled"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_of_blocks_and_bands(tmp_path, layout):
    heights = ramp(2100, 1100, "int16")
    dem = save(tmp_path / "dem.tif", np.stack([heights[::-1], heights]), options=layout.split())
    np.testing.assert_array_equal(as_read(dem, "--band", 2), heights)


def test_one_long_strip_of_bytes(tmp_path):
    heights = (ramp(2100, 300) // 40).astype("uint8")
    np.testing.assert_array_equal(as_read(save(tmp_path / "dem.tif", heights, options=LAYOUTS[2].split())), heights)


@pytest.mark.parametrize("seed", range(4))
def test_mosaics_with_gaps_overlaps_and_a_window(tmp_path, seed):
    random = np.random.default_rng(seed)
    tiles = []
    for number, layout in enumerate(LAYOUTS):
        (top, left), (rows, columns) = random.integers(0, 1200, 2), random.integers(1, 900, 2)
        values = ramp(top + rows, left + columns)[top:, left:] + number / 8
        values[random.random(values.shape) < 0.01] = -1
        place = (UTM[0] + 30 * left, 30, 0, UTM[3] - 30 * top, 0, -30)
        tiles.append(str(save(tmp_path / f"{number}.tif", values, place, nodata=-1, options=layout.split())))
    bounds = (UTM[0] + 30 * 101, UTM[3] - 30 * 1700, UTM[0] + 30 * 1600, UTM[3] - 30 * 53)
    gdal.BuildVRT(str(tmp_path / "all.vrt"), tiles, outputBounds=bounds if seed % 2 else None).FlushCache()
    np.testing.assert_array_equal(as_read(tmp_path / "all.vrt"), load(tmp_path / "all.vrt"))


@pytest.mark.parametrize("shape", [(1, 1), (17, 600), (600, 17), (257, 513)])
@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float64"])
def test_written_tiles_hold_every_cell_whichever_way_the_file_lies(tmp_path, shape, dtype):
    heights = (ramp(*shape) // 30).astype(dtype)
    turned = (UTM[0], -30, 0, UTM[3], 0, 30)
    np.testing.assert_array_equal(as_read(save(tmp_path / "dem.tif", heights, turned)), heights)


def test_values_that_do_not_shrink_are_written_whole(tmp_path):
    heights = np.random.default_rng(2).integers(0, 2**32, (1, 40000), "uint32")
    np.testing.assert_array_equal(as_read(save(tmp_path / "dem.tif", heights)), heights)


def test_files_are_at_most_a_fifth_larger_than_gdal_makes_them(tmp_path):
    for path in layers(SAMPLE, "--min-area", 0.1, folder=tmp_path / "out").folder.glob("*.tif"):
        options = ["TILED=YES", f"COMPRESS={gdal.Open(str(path)).GetMetadataItem('COMPRESSION', 'IMAGE_STRUCTURE')}"]
        gdal.Translate(str(tmp_path / "copy.tif"), str(path), creationOptions=[*options, "ZLEVEL=1"])
        assert path.stat().st_size <= 1.2 * (tmp_path / "copy.tif").stat().st_size, path.name


def test_only_the_named_files_are_written_and_the_others_stay(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain())
    whole = route(dem).folder
    for name in (*RASTERS, "rivers"):
        (path,) = route(dem, "--only", name.upper(), folder=tmp_path / name).folder.iterdir()
        assert (path.stem, path.read_bytes()) == (name, (whole / path.name).read_bytes())
    route(dem, "--only", "area,filled", folder=tmp_path / "rivers")
    assert sorted(os.listdir(tmp_path / "rivers")) == ["area.tif", "filled.tif", "rivers.png"]
    assert "needs --flow dinf" in refusal(tmp_path, "route", dem, "-o", "out", "--only", "flow_angle")
