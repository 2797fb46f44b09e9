"""--flow, --kept, and grids round the globe."""

import numpy as np
import pytest
from harness import accumulate, grid, receivers_of, refusal, rough_terrain, route, save, valley
from numpy.testing import assert_allclose, assert_array_equal
from vectors import features, layers, table, watershed


@pytest.mark.parametrize("rule", ["freeman", "quinn", "dinf"])
def test_all_that_falls_arrives_and_wetness_follows_it(tmp_path, rule):
    dem = save(tmp_path / "dem.tif", rough_terrain().astype("int16"))
    result, plain = route(dem, "--flow", rule.upper()), route(dem, folder=tmp_path / "d8")
    assert result.band("accumulation")["type"] == "Float64"
    assert result["accumulation"][result["directions"] == 0].sum() == pytest.approx(23 * 31, rel=1e-13)
    assert np.any(result["accumulation"] % 1 > 0.1)
    assert_allclose(result["area"], 900 * result["accumulation"])
    assert_array_equal(result["directions"], plain["directions"])
    assert result.summary["largest_area_m2"] == plain.summary["largest_area_m2"]
    weighted = route(
        dem, "--flow", rule, "--weights", save(tmp_path / "w.tif", np.full((23, 31), 2.0)), folder=tmp_path / "w"
    )
    assert_allclose(weighted["accumulation"], 2 * result["accumulation"])
    assert_allclose(weighted["area"], result["area"])

    found = layers(dem, "--flow", rule, "--min-area", 0.01, folder=tmp_path / "layers")
    assert_allclose(found["wetness"], np.log(result["area"] / 30 / np.maximum(found["slope"], 0.001)), rtol=1e-5)
    assert found.path("flow_angle").exists() == result.path("flow_angle").exists() == (rule == "dinf")


def test_the_exponent_and_the_angle_on_a_peak_and_a_plane(tmp_path):
    peak = save(tmp_path / "peak.tif", grid("1 1 1 / 1 2 1 / 1 1 1"))
    assert route(peak, "--flow", "freeman", "--exponent", 2)["accumulation"][0, :2] == pytest.approx([13 / 12, 7 / 6])
    rows, columns = np.indices((3, 3))
    plane = save(tmp_path / "plane.tif", (10.0 + rows - 3 * columns)[::-1], transform=(500000, 30, 0, 4000000, 0, 30))
    assert route(plane, "--flow", "dinf")["flow_angle"][1, 1] == pytest.approx(np.arctan2(1, 3))


def test_losses_take_a_share_at_each_step(tmp_path):
    routed = route(save(tmp_path / "dem.tif", valley()), "--kept", 0.5)
    kept = np.random.default_rng(1).random((5, 7))
    result = accumulate(routed.path("directions"), "--kept", save(tmp_path / "kept.tif", kept))
    receivers = receivers_of(routed["directions"])
    for found, shares in ((routed, np.full(35, 0.5)), (result, kept.ravel())):
        totals = np.ones(35)
        for cell in np.argsort(-valley().ravel())[:-1]:
            totals[receivers[cell]] += shares[cell] * totals[cell]
        assert_allclose(found["accumulation"].ravel(), totals)
    assert routed["area"].max() == 35 * 900


def test_bad_flags_and_shares_are_refused(tmp_path):
    save(tmp_path / "dem.tif", valley())
    save(tmp_path / "kept.tif", valley() / 100)
    save(tmp_path / "sheared.tif", valley(), transform=(9e6, 1e4, 0, 7e6, 0, -1e4), crs="ESRI:54008")
    for flags, cause in [
        (("--flow", "freeman", "--exponent", -1), "-1 is no number from 0 to"),
        (("--exponent", 2), "needs --flow freeman"),
        (("--kept", 1.5), "a share is from 0 to 1"),
        (("--kept", "kept.tif"), "at row 0, column 0"),
        (("--kept", 0.5, "--flow", "quinn"), "excludes"),
    ]:
        assert cause in refusal(tmp_path, "route", "dem.tif", "-o", "out", *flags)
    assert "--flow cannot follow" in refusal(tmp_path, "route", "sheared.tif", "-o", "out", "--flow", "dinf")


def island(path, shift, columns=36):
    """With `shift` 0 it lies across 180 degrees, and its valley drains east. The columns are 10 degrees wide."""
    heights = np.full((7, columns), -9999, "float32")
    heights[1:6, (np.arange(7) - 4 + shift) % 36] = valley()
    return save(path, heights, transform=(-180, 10, 0, 35, 0, -10), crs="EPSG:4326", nodata=-9999)


def test_an_island_across_180_degrees_is_whole(tmp_path):
    here, there = island(tmp_path / "here.tif", 0), island(tmp_path / "there.tif", 18)
    routed = route(here)
    assert (routed.summary["wrap"], routed["accumulation"].max()) == ("east-west", 35)
    assert accumulate(routed.path("directions"))["accumulation"].max() == 35
    assert route(here, "--wrap", "none", folder=tmp_path / "cut")["accumulation"].max() == 20

    one, other = (
        layers(dem, "--min-area", 4e6, "--flow", "quinn", folder=dem.with_suffix("")) for dem in (here, there)
    )
    for name in ("slope", "wetness", "basins", "hand", "strahler", "length_to_outlet", "longest_path", "chi", "ksn"):
        assert_allclose(np.roll(one[name], 18, 1), other[name], rtol=1e-6, err_msg=name)
    lines = [features(result, "streams", "streams") for result in (one, other)]
    assert [line["shape"].Length() for line in lines[0]] == pytest.approx([line["shape"].Length() for line in lines[1]])

    (tmp_path / "here.csv").write_text("lon,lat\n-155,0\n175,0\n")
    (tmp_path / "there.csv").write_text("lon,lat\n25,0\n-5,0\n")
    one, other = (table(watershed(dem, "--gauges", dem.with_suffix(".csv")), "watershed") for dem in (here, there))
    for own, moved in zip(one, other, strict=True):
        assert float(own["area_km2"]) == pytest.approx(float(moved["area_km2"]))
        assert float(own["centroid_x"]) == pytest.approx(float(moved["centroid_x"]) + 180)


def test_which_grids_wrap(tmp_path):
    heights = rough_terrain(5, 40)
    for crs, half in (("EPSG:3857", 20037508.34), ("EPSG:6933", 17367530.45), ("EPSG:4326", 180)):
        for columns, wanted in ((40, "east-west"), (39, "none")):
            transform = (-half, half / 20, 0, half / 8, 0, -half / 20)
            assert route(save(tmp_path / "dem.tif", heights[:, :columns], transform, crs)).summary["wrap"] == wanted
    island(tmp_path / "twice.tif", 0, columns=37)
    assert "last column repeats its first" in refusal(tmp_path, "route", "twice.tif", "-o", "out")

    ring = route(save(tmp_path / "ring.tif", grid("2 3 1")), "--wrap", "east-west")
    assert_array_equal(accumulate(ring.path("directions"))["accumulation"], [[1, 1, 3]])
    assert (
        "713 cells can reach no outlet"
        in route(save(tmp_path / "torus.tif", rough_terrain()), "--wrap", "both").warnings
    )
