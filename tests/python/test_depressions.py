"""Breaching, burning, sinks and lakes."""

import numpy as np
import plain
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import thalweg

DAMMED = np.array([[9] * 7, [9, 4, 3, 6, 5, 2, 1], [9] * 7])
TWO_PITS = np.array([[9.0] * 6, [9, 1, 3, 2, 5, 0], [9] * 6])


def labelled(values, **attrs):
    """South up, with cells of 10 m."""
    rows, columns = values.shape
    axes = {"y": 5000 + 10.0 * np.arange(rows), "x": 5000 + 10.0 * np.arange(columns)}
    return xr.DataArray(values, axes, ("y", "x"), attrs=attrs)


@pytest.mark.parametrize("dtype", ["uint8", ">i2", "int64", "float16", "float64"])
def test_a_dam_is_cut_within_the_limits(dtype):
    heights = DAMMED.astype(dtype)
    assert thalweg.breach(heights, 20, 3, cell_size=10)[1].tolist() == [9, 4, 3, 3, 3, 2, 1]
    assert_array_equal(thalweg.breach(heights, 19, 5, cell_size=10), DAMMED)
    assert_array_equal(thalweg.breach(heights, depth=2), DAMMED)
    assert thalweg.burn(heights, [[(1, 6), (1, 1)]])[1].tolist() == [9, 4, 3, 3, 3, 2, 1]
    assert_array_equal(thalweg.burn(heights, []), DAMMED)
    assert_array_equal(heights, DAMMED)
    assert thalweg.breach(heights, out=heights) is heights
    assert heights[1, 3] == 3


def test_scaled_depths_are_cut_downward_by_their_own_unit():
    depths = labelled((-10 * DAMMED).astype("int16"), positive="down", scale_factor=0.1)
    assert thalweg.breach(depths, 20, 3.01).values[1].tolist() == [-90, -40, -30, -30, -30, -20, -10]
    assert_array_equal(thalweg.breach(depths, 20, 2.9), depths)


def test_breaching_without_limits_leaves_nothing_to_fill():
    heights = np.ma.masked_array(plain.terrain(), plain.holes())
    breached = thalweg.breach(heights)
    assert_array_equal(thalweg.fill(breached), breached)
    assert (breached <= heights).all()
    assert_array_equal(breached.mask, heights.mask)


def test_a_sink_is_one_basin():
    heights, sinks = plain.terrain(), np.zeros(plain.terrain().shape, bool)
    sinks[5:9, 6:12] = True
    directions = thalweg.route(thalweg.fill(heights, sinks=sinks), sinks=sinks)
    assert len(np.unique(thalweg.basins(directions)[sinks])) == 1
    assert heights[sinks & (directions == thalweg.no_flow)].tolist() == [heights[sinks].min()]


def test_two_pits_fill_spill_and_merge():
    lakes = thalweg.Lakes(TWO_PITS)
    assert lakes.table[["level", "depth", "area", "volume", "parent"]].tolist() == [
        (3, 2, 1, 2, 3),
        (3, 1, 1, 1, 3),
        (5, 4, 3, 9, 0),
    ]
    assert lakes.table["spill"].tolist() == [[1, 2], [1, 2], [1, 4]]
    assert lakes.labels[1].tolist() == [0, 1, 3, 2, 0, 0]
    assert np.argwhere(lakes.deep_pits(1.5)).tolist() == [[1, 1]]
    runoff = np.zeros((3, 6))
    runoff[1, 3] = 1.5
    assert lakes.settle(runoff).depths[1].tolist() == [0, 0.5, 0, 1, 0, 0]
    water = lakes.settle(10)
    assert_allclose(water.depths, thalweg.fill(TWO_PITS) - TWO_PITS)
    assert water[1:] == pytest.approx((180, 9, 171))


def test_a_data_array_gives_cubic_metres_and_its_own_indices():
    lakes = thalweg.Lakes(labelled(np.pad(TWO_PITS, ((0, 1), (0, 0)), "edge"), units="ft"))
    assert lakes.table["volume"][-1] == pytest.approx(900 * 0.3048)
    assert lakes.table["pit"].tolist() == [[1, 1], [1, 3], [1, 1]]
    assert lakes.settle(100).stored == pytest.approx(900 * 0.3048)


def test_negative_amounts_and_lines_off_the_grid_are_refused():
    lakes = thalweg.Lakes(TWO_PITS)
    for call in (
        lambda: thalweg.breach(DAMMED, -1),
        lambda: thalweg.breach(DAMMED, depth=-1),
        lambda: lakes.deep_pits(-1),
        lambda: lakes.settle(-1),
        lambda: lakes.settle(np.nan),
        lambda: lakes.settle(-TWO_PITS),
    ):
        with pytest.raises(ValueError, match="at least 0"):
            call()
    with pytest.raises(ValueError, match="grid"):
        thalweg.burn(DAMMED, [[(1, 1), (1, 7)]])
    with pytest.raises(ValueError, match="list of lines"):
        thalweg.burn(DAMMED, [(1, 1), (1, 5)])
