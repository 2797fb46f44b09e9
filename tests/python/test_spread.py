"""Flow to several neighbours, edges that wrap, and kept networks."""

import numpy as np
import plain
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import thalweg

FILLED = thalweg.fill(np.where(plain.holes(), np.nan, plain.terrain()))
DIRECTIONS = thalweg.route(FILLED)


def test_the_rules_share_a_peak_as_their_papers_say():
    peak = np.array([[0.0, 0, 0], [0, 1, 0], [0, 0, 0]])
    directions = thalweg.route(peak)
    assert thalweg.spread(peak, directions, exponent=2)[0, :2] == pytest.approx([1 + 1 / 12, 1 + 1 / 6])
    assert thalweg.spread(peak, directions, rule="quinn")[0, :2] == pytest.approx([1 + 1 / 12, 1 + 1 / 6])
    rows, columns = np.indices((3, 3))
    plane = rows - 3.0 * columns
    angle = np.arctan2(1, 3)
    assert thalweg.flow_angle(plane, thalweg.route(plane))[1, 1] == pytest.approx(angle)
    totals = thalweg.spread(plane, thalweg.route(plane), peak, rule="dinf")
    assert totals[:, 2] == pytest.approx([1, 1 - angle / (np.pi / 4), 0])


@pytest.mark.parametrize("rule", ["freeman", "quinn", "dinf"])
def test_what_falls_arrives_with_heights_of_any_type(rule):
    totals = thalweg.spread(FILLED, DIRECTIONS, rule=rule)
    assert totals[DIRECTIONS == thalweg.no_flow].sum() == pytest.approx((~plain.holes()).sum(), rel=1e-13)
    whole = np.nan_to_num(FILLED, nan=-1).astype(np.int16)
    assert_array_equal(thalweg.spread(whole, DIRECTIONS, rule=rule, nodata=-1), totals)


def test_spread_refuses_what_does_not_fit():
    for keywords, message in [({"rule": "d16"}, "one of"), ({"exponent": -1}, "from 0"), ({"wrap": True}, "one of")]:
        with pytest.raises(ValueError, match=message):
            thalweg.spread(FILLED, DIRECTIONS, **keywords)
    with pytest.raises(thalweg.DirectionError, match="uphill"):
        thalweg.spread(-FILLED, DIRECTIONS)


def globe(values, count=53):
    axes = {"lat": np.linspace(72, -72, 37), "lon": -180 + 360 / count * (np.arange(values.shape[1]) + 0.5)}
    return xr.DataArray(values, axes, ("lat", "lon"))


def test_a_grid_round_the_globe_wraps_by_itself():
    heights = plain.terrain()
    here, there = (plain.everything(globe(np.roll(heights, by, 1)), [(12, 20 + by)]) for by in (0, 17))
    for name in here.keys() - {"basins", "links", "lakes"}:
        assert_allclose(np.roll(here[name], 17, 1), there[name], rtol=1e-11, atol=1e-9, err_msg=name)
    assert_array_equal(here["filled"], thalweg.fill(heights, wrap="east-west"))
    assert_array_equal(thalweg.fill(globe(heights), wrap="none"), plain.fill(heights))
    with pytest.raises(ValueError, match="last column repeats its first"):
        thalweg.fill(globe(heights, 52))
    with pytest.warns(thalweg.UndrainedWarning):
        thalweg.fill(heights, wrap="both")


def test_directions_remember_their_edges():
    slope = xr.DataArray(np.array([[2.0, 3, 1]]), dims=("y", "x"))
    assert_array_equal(thalweg.accumulate(thalweg.route(slope, wrap="east-west")), [[1, 1, 3]])


def decayed(sources, kept):
    totals = np.zeros(DIRECTIONS.shape)
    for cell, cells in plain.paths(DIRECTIONS).items():
        for steps, below in enumerate(cells):
            totals[below] += sources[cell] * kept**steps
    return totals


def test_each_tracer_has_its_own_losses():
    sources = np.random.default_rng(1).random((2, *FILLED.shape))
    kept = np.broadcast_to(np.array([0.9, 0.0])[:, None, None], sources.shape)
    wanted = [decayed(sources[0], 0.9), decayed(sources[1], 0)]
    network = thalweg.Network(DIRECTIONS)
    assert_allclose(network.accumulate(sources, kept), wanted)
    assert_allclose(network.accumulate(sources[0].astype(np.float32), 0.9), wanted[0], rtol=1e-6)
    assert_allclose(network.accumulate(sources[0]), plain.accumulate(DIRECTIONS, sources[0]))

    upside_down = thalweg.Network(globe(DIRECTIONS, 100)[::-1])
    named = xr.concat([globe(layer, 100) for layer in sources], xr.DataArray(["N", "P"], dims="tracer", name="tracer"))
    assert_allclose(upside_down.accumulate(named, 0.9).sel(tracer="N")[::-1], wanted[0])
    assert network.accumulate(sources, kept, out=sources) is sources
    assert_allclose(sources, wanted)


def test_a_list_of_nodes():
    network = thalweg.Network([2, 2, 3, -1, 4])
    assert_array_equal(network.accumulate([1, 2, 3, 4, 5]), [1, 2, 6, 10, 5])
    assert_array_equal(network.accumulate(np.ones((2, 5)), [0, 1, 0.5, 1, 1]), [[1, 1, 2, 2, 1]] * 2)
    assert_array_equal(network.accumulate(np.ma.masked_equal([9, 2, 3, 4, 5], 9)), [0, 2, 5, 9, 5])
    for arguments, message in [((np.ones(5), 1.5), "from 0 to 1"), ((np.ones(4),), "the network is 5")]:
        with pytest.raises(ValueError, match=message):
            network.accumulate(*arguments)
    with pytest.raises(thalweg.LoopError, match="node 0"):
        thalweg.Network(np.array([1, 0]))
