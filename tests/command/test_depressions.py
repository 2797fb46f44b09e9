"""--breach, --burn, --sinks, --keep-depth, and thalweg lakes."""

import json

import numpy as np
import pytest
from harness import Result, grid, load, refusal, rough_terrain, route, save, start
from numpy.testing import assert_allclose, assert_array_equal
from osgeo import gdal, ogr, osr
from vectors import features, layers, place, table, watershed

DAMMED = grid("9 9 9 9 9 9 9 / 9 4 3 6 5 2 1 / 9 9 9 9 9 9 9")
TWO_PITS = grid("9 9 9 9 9 9 / 9 1 3 2 5 0 / 9 9 9 9 9 9")
CUT = [9, 4, 3, 3, 3, 2, 1]


def lakes(dem, *flags, folder=None):
    return Result("lakes", dem, flags, folder)


def course(*cells):
    """Rows and columns as well-known text."""
    return ", ".join(place(*cell).replace(",", " ") for cell in cells)


def save_shapes(path, *shapes, crs=32616, layer="shapes"):
    """Shapes given on the harness's grid, stored in `crs`."""
    source, target = osr.SpatialReference(), osr.SpatialReference()
    for reference, code in ((source, 32616), (target, crs)):
        reference.ImportFromEPSG(code)
        reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    dataset = ogr.Open(str(path), 1) if path.exists() else ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    own = dataset.CreateLayer(layer, target)
    for words in shapes:
        feature = ogr.Feature(own.GetLayerDefn())
        shape = ogr.CreateGeometryFromWkt(words, source)
        shape.TransformTo(target)
        feature.SetGeometry(shape)
        own.CreateFeature(feature)
    return path


def test_a_dam_is_cut_within_the_limits_and_otherwise_filled(tmp_path):
    dem = save(tmp_path / "dem.tif", DAMMED)
    for flags in (("--breach", 60), ("--breach", "inf"), ("--breach-depth", 3)):
        result = route(dem, *flags)
        assert result["filled"][1].tolist() == CUT
        assert [result.summary[key] for key in ("cut_cells", "cut_m3", "greatest_cut", "raised_m3")] == [2, 4500, 3, 0]
    red, _, blue = load(result.folder / "rivers.png").astype(int)
    assert (red - blue > 150).mean() > 0.02
    for flags in (("--breach", 59, "--breach-depth", 5), ("--breach", 60, "--breach-depth", 2.5)):
        result = route(dem, *flags)
        assert result["filled"][1].tolist() == [9, 6, 6, 6, 5, 2, 1]
        assert [result.summary[key] for key in ("cut_cells", "raised_cells", "raised_m3")] == [0, 2, 4500]
    assert (
        "2 of 21 valid cells, by up to 3; 4,500 m³" in start("route", dem, "--breach", 60, "-o", tmp_path / "o").stdout
    )


def test_depths_are_in_the_unit_of_scaled_heights(tmp_path):
    def edit(dataset):
        dataset.GetRasterBand(1).SetScale(0.1)
        dataset.GetRasterBand(1).SetUnitType("ft")

    dem = save(tmp_path / "dem.tif", (10 * DAMMED).astype("int16"), edit=edit)
    assert route(dem, "--breach-depth", 3.01).summary["cut_m3"] == pytest.approx(4500 * 0.3048)
    assert route(dem, "--breach-depth", 2.9).summary["cut_cells"] == 0
    assert [route(dem, "--keep-depth", depth).summary["kept_depressions"] for depth in (2.9, 3.1)] == [1, 0]
    result = lakes(dem, "--runoff", 100)
    assert_allclose(result["depth"][1], [0, 2, 3, 0, 0, 0, 0])
    assert_allclose(result["water"], result["depth"])
    assert result.summary["stored_m3"] == pytest.approx(4500 * 0.3048)


@pytest.mark.parametrize("crs", [32616, 4326])
def test_lines_are_burned_in_any_crs_and_clipped(tmp_path, crs):
    dem = save(tmp_path / "dem.tif", DAMMED)
    culvert = f"MULTILINESTRING (({course((1.5, 20), (1.5, 1.5))}))"
    lines = save_shapes(tmp_path / "lines.gpkg", culvert, f"LINESTRING ({course((-5, 1), (-9, 2))})", crs=crs)
    result = route(dem, "--burn", lines)
    assert result["filled"][1].tolist() == CUT
    assert result.summary["burn"] == {"on_grid": 1, "clipped": 1, "outside": 1}


def test_a_line_that_leaves_the_grid_and_returns_is_two(tmp_path):
    dem = save(tmp_path / "dem.tif", grid("5 9 9 9 1 / 5 9 9 9 2 / 5 9 9 9 3"))
    (tmp_path / "line.csv").write_text(
        f'id,WKT\n1,"LINESTRING ({course((2.5, 0.5), (-2, 0.5), (-2, 4.5), (2.5, 4.5))})"\n'
    )
    assert route(dem, "--burn", tmp_path / "line.csv").summary["cut_cells"] == 0


def test_longitudes_may_run_either_way(tmp_path):
    dem = save(tmp_path / "dem.tif", DAMMED, transform=(176, 1, 0, 3, 0, -1), crs="EPSG:4326")
    (tmp_path / "l.json").write_text(json.dumps({"type": "LineString", "coordinates": [[-177.5, 1.5], [177.5, 1.5]]}))
    assert route(dem, "--burn", tmp_path / "l.json")["filled"][1].tolist() == CUT


def test_a_dam_on_the_seam_of_a_globe_is_burned_through(tmp_path):
    heights = np.roll(np.pad(DAMMED, ((0, 0), (0, 29)), "edge"), -4, 1)
    heights[0, 10] = 0
    dem = save(tmp_path / "dem.tif", heights, transform=(-180, 10, 0, 15, 0, -10), crs="EPSG:4326")
    (tmp_path / "l.json").write_text(json.dumps({"type": "LineString", "coordinates": [[155, 0], [-155, 0]]}))
    result = route(dem, "--burn", tmp_path / "l.json")
    assert np.roll(result["filled"][1], 4)[:7].tolist() == CUT
    assert result.summary["burn"] == {"on_grid": 1, "clipped": 0, "outside": 0}


def test_sinks_of_each_kind_add_to_the_edge(tmp_path):
    dem = save(tmp_path / "dem.tif", DAMMED)
    (tmp_path / "sinks.csv").write_text(f"Sinks\r\nX;Y;z\r\n{place(1.5, 2.5).replace(',', ';')};3\r\n\r\n")
    for flags in (
        ("--sinks", tmp_path / "sinks.csv"),
        ("--sinks", save(tmp_path / "mask.tif", (DAMMED == 3).astype("uint8"))),
        ("--sinks", save_shapes(tmp_path / "point.gpkg", f"POINT ({course((1.5, 2.5))})", crs=4326)),
        ("--sinks", save_shapes(tmp_path / "tiny.gpkg", f"POLYGON (({course((1, 2), (1.1, 2), (1, 2.1), (1, 2))}))")),
        ("--keep-depth", 3, "--breach", 100),
    ):
        result = route(dem, *flags)
        assert_array_equal(result["filled"], DAMMED)
        assert result["directions"][1].tolist() == [1, 1, 0, 16, 1, 1, 0]


def test_a_polygon_is_one_basin_in_every_subcommand(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain())
    ring = course((5, 6), (5, 12), (9, 12), (9, 6), (5, 6))
    flags = ("--sinks", save_shapes(tmp_path / "sinks.gpkg", f"POLYGON (({ring}))"))
    result = route(dem, *flags, "--flow", "quinn")
    assert result.summary["sinks"]["cells"] == 24
    ((row, column),) = np.argwhere(result["directions"][1:-1, 1:-1] == 0) + 1
    assert result["accumulation"][result["directions"] == 0].sum() == pytest.approx(23 * 31)
    found = layers(dem, *flags, "--min-area", 0.005, folder=tmp_path / "layers")
    assert all((found[name][found[name] != -9999] >= 0).all() for name in ("hand", "ksn"))
    basins = found["basins"]
    assert (basins[5:9, 6:12] == basins[row, column]).all()
    found = watershed(dem, *flags, "--at", place(row + 0.5, column + 0.5), folder=tmp_path / "gauge")
    assert int(table(found, "watershed")[0]["cells"]) == (basins == basins[row, column]).sum()


def test_polygons_are_clipped_and_also_serve_as_mapped_rivers(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain())
    rings = [course((top, 6), (top, 8), (foot, 8), (foot, 6), (top, 6)) for top, foot in ((-3, 2), (-3, 0), (23, 30))]
    shapes = save_shapes(tmp_path / "shapes.gpkg", *(f"POLYGON (({ring}))" for ring in rings))
    assert route(dem, "--sinks", shapes).summary["sinks"] == {"on_grid": 1, "clipped": 1, "outside": 2, "cells": 4}
    hand = layers(dem, "--only", "hand", "--hand-from", shapes, "--layer", "shapes")["hand"]
    assert not hand[:2, 6:8].any()


def test_two_pits_fill_spill_and_merge(tmp_path):
    dem = save(tmp_path / "dem.tif", TWO_PITS)
    runoff = np.zeros((3, 6))
    runoff[1, 3] = 1.5
    result = lakes(dem, "--runoff", save(tmp_path / "runoff.tif", runoff))
    assert result["depth"][1].tolist() == [0, 4, 2, 3, 0, 0]
    assert result["water"][1].tolist() == [0, 0.5, 0, 1, 0, 0]
    keys = ("lake", "parent", "spills_into", "level", "depth", "area_m2", "volume_m3", "water_m3")
    assert [tuple(lake[key] for key in keys) for lake in features(result, "lakes", "depressions")] == [
        (1, 3, 2, 3, 2, 900, 1800, 450),
        (2, 3, 1, 3, 1, 900, 900, 900),
        (3, None, None, 5, 4, 2700, 8100, 1350),
    ]
    (lake,) = features(result, "lakes", "lakes")
    assert f"{lake['spill_x']},{lake['spill_y']}" == place(1.5, 4.5)
    assert not lakes(dem).path("water").exists()


def test_outlines_volumes_and_water_agree_with_the_fill(tmp_path):
    heights = np.random.default_rng(3).random((60, 70)) + np.hypot(*np.indices((60, 70)) - 30.0) / 30
    heights[20:23, 50:55] = np.nan
    dem = save(tmp_path / "dem.tif", heights)
    result, routed = lakes(dem, "--runoff", 0.05), route(dem, folder=tmp_path / "routed")
    assert_allclose(result["depth"], np.nan_to_num(routed["filled"] - heights, nan=-9999))
    assert result.summary["lake_volume_m3"] == pytest.approx(routed.summary["raised_m3"])
    assert sum(lake["shape"].Area() for lake in features(result, "lakes", "lakes")) == 900 * (result["depth"] > 0).sum()
    every = features(result, "lakes", "depressions")
    outlined = [lake for lake in every if lake["shape"]]
    assert len(every) / 2 < len(outlined) < len(every)
    assert all(lake["shape"].IsValid() and lake["shape"].Area() == pytest.approx(lake["area_m2"]) for lake in outlined)
    assert result.summary["stored_m3"] == pytest.approx(900 * result["water"].clip(0).sum())
    assert result.summary["stored_m3"] + result.summary["left_m3"] == pytest.approx(0.05 * 900 * (60 * 70 - 15))
    assert gdal.Open(str(result.folder / "lakes.png")).RasterCount == 3
    kept = route(dem, "--sinks", result.folder / "lakes.gpkg", "--sinks-layer", "lakes", folder=tmp_path / "kept")
    assert kept.summary["raised_cells"] == 0


def test_a_dem_without_lakes_has_empty_layers(tmp_path):
    result = lakes(save(tmp_path / "dem.tif", DAMMED), "--breach", 100, "--runoff", 0)
    assert features(result, "lakes", "depressions") == []
    assert not result["depth"].any()


def test_bad_flags_and_files_are_refused(tmp_path):
    save(tmp_path / "dem.tif", DAMMED)
    save(tmp_path / "runoff.tif", 3 - DAMMED)
    save_shapes(tmp_path / "far.gpkg", f"LINESTRING ({course((-5, 1), (-9, 2))})")
    save_shapes(tmp_path / "point.gpkg", f"POINT ({course((-5, 1))})")
    for layer in "ab":
        save_shapes(tmp_path / "two.gpkg", f"LINESTRING ({course((1, 1), (2, 2))})", layer=layer)
    for subcommand, *flags, cause in [
        ("route", "--breach", -1, "-1 is no number of at least 0"),
        ("route", "--breach-depth", "nan", "nan is no number of at least 0"),
        ("route", "--keep-depth", -1, "-1 is no number of at least 0"),
        ("route", "--burn", "far.gpkg", "4000270, and has no line on the grid, which covers x 500000 to 500210"),
        ("route", "--sinks", "point.gpkg", "4000150, and has no shape on the grid, which covers x 500000 to 500210"),
        ("route", "--burn", "point.gpkg", "has no lines"),
        ("route", "--burn", "dem.tif", "has no lines"),
        ("route", "--burn", "none.shp", "does not exist"),
        ("route", "--sinks", "none.shp", "none.shp"),
        ("route", "--burn", "two.gpkg", "choose one with --burn-layer"),
        ("layers", "--directions", "dem.tif", "--breach", 1, "excludes"),
        ("lakes", "--runoff", -1, "at least 0"),
        ("lakes", "--runoff", "runoff.tif", "-6 at row 0, column 0"),
    ]:
        assert cause in refusal(tmp_path, subcommand, "dem.tif", "-o", "out", *flags)
