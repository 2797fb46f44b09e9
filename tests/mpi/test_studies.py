"""thalweg-mpi's watersheds, streams and layers against thalweg's."""

import numpy as np
import pytest
from harness import SAMPLE, UTM, load, rough_terrain, route, save
from osgeo import ogr, osr
from ranks import compare, refusal
from vectors import place

# Sums of unequal reals, which another cut adds in another order.
SUMS = ("length_to_outlet", "longest_path", "chi", "ksn")


def hills(rows=90, columns=70):
    return load(SAMPLE)[:rows, :columns].astype("float32")


def gauges(folder, shape, count=40):
    """Anywhere, so some are in lakes, on nodata, on a seam, or within each other's basins."""
    places = np.random.default_rng(3).random((count, 2)) * shape
    areas = np.random.default_rng(4).choice(["", "0.02", "0.2"], count)
    rows = (f"G{i},{place(*where)},{area}\n" for i, (where, area) in enumerate(zip(places, areas, strict=True)))
    (folder / "gauges.csv").write_text("name,x,y,area\n" + "".join(rows))
    return "--gauges", folder / "gauges.csv", "--skip-outside"


@pytest.mark.parametrize("ranks", [1, 2, 7])
def test_every_layer(tmp_path, ranks):
    compare(tmp_path, ranks, "layers", save(tmp_path / "dem.tif", hills()), "--min-area", 0.02, rounded=SUMS)


def test_the_pictures_of_streams_have_the_same_bytes(tmp_path):
    dem = save(tmp_path / "dem.tif", load(SAMPLE))
    summary = compare(tmp_path, 3, "streams", dem, "--min-area", 0.1, "--weights", dem)
    assert summary["highest_order"] > 3


@pytest.mark.parametrize("wrap", ["east-west", "north-south", "both"])
def test_layers_on_edges_that_wrap(tmp_path, wrap):
    heights = rough_terrain(40, 30)
    heights[17, 11] = np.nan
    compare(
        tmp_path, 3, "layers", save(tmp_path / "dem.tif", heights), "--min-area", 0.005, "--wrap", wrap, rounded=SUMS
    )


@pytest.mark.parametrize(
    ("transform", "crs", "km2"),
    [((10, 1, 0, 75, 0, -0.5), "EPSG:4326", 3e4), ((1e6, 2e4, 0, -5e5, 0, -2e4), "EPSG:3413", 5e3)],
)
def test_layers_on_cells_of_unequal_sizes(tmp_path, transform, crs, km2):
    dem = save(tmp_path / "dem.tif", hills(), transform, crs)
    compare(tmp_path, 4, "layers", dem, "--min-area", km2, rounded=(*SUMS, "area", "wetness"))


def test_layers_of_a_turned_file_of_integers_on_more_ranks_than_rows(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain(5, 40).astype("int16"), (501200, -30, 0, 3999850, 0, 30), nodata=3)
    compare(tmp_path, 7, "layers", dem, "--min-area", 0.002, rounded=SUMS)


def test_given_directions_and_mapped_rivers(tmp_path):
    dem = save(tmp_path / "dem.tif", hills())
    file = ogr.GetDriverByName("GPKG").CreateDataSource(str(tmp_path / "rivers.gpkg"))
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(32616)
    layer = file.CreateLayer("rivers", crs)
    river = ogr.Feature(layer.GetLayerDefn())
    vertices = ",".join(place(*cell).replace(",", " ") for cell in ((2.3, 5.1), (60.7, 40.2), (88.2, 9.9)))
    river.SetGeometry(ogr.CreateGeometryFromWkt(f"LINESTRING ({vertices})"))
    layer.CreateFeature(river)
    del layer, file
    flags = ["--directions", route(dem).path("directions"), "--hand-from", tmp_path / "rivers.gpkg"]
    compare(tmp_path, 4, "streams", dem, "--min-area", 0.02, *flags)


@pytest.mark.parametrize(
    ("ranks", "flags"),
    [
        (1, ""),
        (4, ""),
        (7, "--snap 20"),
        (3, "--snap 100m --min-area 0.05"),
        (2, "--stay-in-lakes"),
        (3, "--snap 4 --wrap both"),
    ],
)
def test_watersheds(tmp_path, ranks, flags):
    heights = np.round(hills() / 20) + rough_terrain(90, 70) // 4  # with lakes across the seams
    heights[50:54, 20:30] = np.nan
    dem = save(tmp_path / "dem.tif", heights)
    summary = compare(tmp_path, ranks, "watershed", dem, *gauges(tmp_path, (90, 70)), "--weights", dem, *flags.split())
    assert flags or any(gauge["lake_outlet"] for gauge in summary["gauges"])


def test_a_loop_across_a_seam_is_named_once(tmp_path):
    codes = np.full((6, 4), 16, "uint8")
    codes[2:4, 1:3] = [[4, 16], [1, 64]]
    save(tmp_path / "ways.tif", codes, UTM)
    line = "layers --directions ways.tif --encoding esri --only basins -o out"
    assert "the directions form a loop through row " in refusal(tmp_path, 2, *line.split())
