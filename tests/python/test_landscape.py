import gc

import numpy as np
import plain
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from thalweg.landscape import Model

LINEAR = {"k": 1e-3, "m": 0.5, "n": 1, "uplift": 1e-3, "dt": 1e5, "cell_size": (30, 20)}


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-9), (np.float32, 1e-3)])
def test_a_steady_state_has_its_closed_form(dtype, tolerance):
    model = Model.random(20, 25, seed=3, dtype=dtype, depressions="route_through", **LINEAR)
    model.run(400)
    heights, directions, areas = model.heights, model.directions, model.drainage_area
    assert (heights.dtype, model.steps_taken, model.time) == (dtype, 400, 4e7)
    assert_array_equal(model.accumulation, plain.accumulate(directions))
    assert_array_equal(areas, 600 * model.accumulation)
    assert (~model.fixed).sum() == 18 * 23
    for cell in map(tuple, np.argwhere(~model.fixed)):
        slope = (heights[cell] - heights[plain.path(directions, cell)[1]]) / plain.length(directions[cell], 30, 20)
        assert slope == pytest.approx(areas[cell] ** -0.5, rel=tolerance)


def test_the_stages_make_a_step_and_a_restart_goes_on():
    whole, staged = (Model(plain.terrain(), diffusivity=0.01, **LINEAR) for _ in range(2))
    whole.run(2)
    for stage in (staged.find_receivers, staged.accumulate, staged.uplift, staged.erode, staged.diffuse):
        stage()
    restarted = Model(staged.heights[::-1].copy()[::-1], diffusivity=0.01, **LINEAR)
    restarted.step()
    assert_array_equal(restarted.heights, whole.heights)


def test_a_callback_sees_each_step_and_may_change_the_model_or_end_the_run():
    uplift = np.ones((5, 5))
    model = Model(np.zeros((5, 5)), k=0, uplift=uplift, dt=1)

    def after_step(now):
        uplift[:] *= 2
        now.heights[2, 2] += 100
        return now.heights[1, 1] < 7

    model.run(50, after_step)
    assert (model.steps_taken, model.heights[1, 1], model.heights[2, 2]) == (3, 7, 307)
    model.heights -= 1
    assert model.heights[0, 0] == -1


def test_fields_and_rates_outlive_their_owners():
    model = Model(
        np.zeros((300, 300)), k=0, uplift=np.full((300, 300), 2, np.int8), dt=1, row_cell_sizes=np.ones((300, 2))
    )
    gc.collect()
    np.full((300, 300), np.nan)
    model.step()
    heights = model.heights
    del model
    gc.collect()
    assert (heights[1:-1, 1:-1] == 2).all()


def test_a_labelled_grid_keeps_its_coordinates_and_nodata():
    heights = np.where(plain.holes(), -1, plain.terrain())
    coords = {"y": 1000 - 20.0 * np.arange(37), "x": 30.0 * np.arange(53)}
    grid = xr.DataArray(heights, coords, ("y", "x"), attrs={"_FillValue": -1})
    fixed = np.indices(heights.shape)[0] == 0
    options = {**LINEAR, "nodata_is_wall": True}
    upright = Model(heights, nodata=-1, uplift=options.pop("uplift") * heights, fixed=fixed, **options)
    del options["cell_size"]
    turned = Model(grid[::-1], uplift=1e-3 * heights[::-1], fixed=grid.copy(data=fixed), **options)
    upright.run(3)
    turned.run(3)
    assert turned.heights.coords.identical(grid[::-1].coords)
    assert_allclose(turned.heights[::-1], upright.heights)
    assert_array_equal(np.isnan(upright.heights), plain.holes())
    assert_array_equal(turned.fixed[::-1], fixed)


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (ValueError, "landscape::Model: .*dt", {"dt": -1}),
        (ValueError, "2 x 2", {"k": np.ones((2, 2))}),
        (ValueError, "route_through", {"depressions": "fill"}),
        (ValueError, "deposition is -1", {"deposition": -1}),
        (ValueError, "rain is -1", {"rain": -np.ones((9, 9))}),
        (ValueError, "fixed_sides takes", {"fixed_sides": ["up"]}),
        (ValueError, "has no exponent", {"exponent": 2}),
        (TypeError, "float32 or float64", {"dtype": int}),
        (TypeError, "no option 'K'", {"K": 1}),
    ],
)
def test_bad_options_say_what_is_wrong(error, message, options):
    with pytest.raises(error, match=message):
        Model.random(9, 9, **options)


def test_an_experiment_stops_at_the_steady_state_of_deposition():
    model = Model.random(10, 12, deposition=0.5, rain=2, wrap="east-west", fixed_sides="south", **LINEAR)
    result = model.experiment(5000, frames=25, steady=1e-9)
    series = result.series
    assert result.is_steady
    assert series["step"][-1] == model.steps_taken == result.frames[-1].step < 5000
    assert_allclose(series["eroded"], series["deposited"] + series["exported"], rtol=1e-9)
    assert_array_equal(result.frames[-1].heights, model.heights)
    assert_allclose(model.erosion_rate[:-1], 1e-3, rtol=1e-8)
    assert_allclose(model.sediment_flux[:-1], 1e-3 * model.drainage_area[:-1] / 2, rtol=1e-8)
    assert "deposition=0.5" in repr(result)


def test_an_experiment_makes_a_table_a_plot_and_an_animation(tmp_path):
    result = Model.random(10, 12, keeps_budget=True, **LINEAR).experiment(5, frames=2)
    assert [frame.step for frame in result.frames] == [2, 4, 5]
    result.write_table(tmp_path / "series.csv")
    table = np.genfromtxt(tmp_path / "series.csv", delimiter=",", names=True)
    assert_array_equal(table["relief"], result.series["relief"])
    assert_array_equal(result.plot().axes[0].lines[0].get_ydata(), result.series["relief"])
    result.animation().save(tmp_path / "film.gif", writer="pillow")
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames == 3


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"deposition": 1, "flow": "freeman", "exponent": 2, "dtype": np.float32, "wrap": "north-south"},
        {
            "deposition": plain.terrain() / 100,
            "diffusivity": 0.1,
            "row_cell_sizes": np.linspace(20, 30, 74).reshape(37, 2),
        },
    ],
)
def test_a_saved_model_goes_on_bit_for_bit(tmp_path, options):
    whole = Model(np.where(plain.holes(), -1, plain.terrain()), nodata=-1, **{**LINEAR, "dt": 100}, **options)
    whole.run(2)
    whole.save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz")
    for model in (whole, loaded):
        model.run(2)
    assert_array_equal(loaded.heights, whole.heights)
    assert (loaded.steps_taken, loaded.time, repr(loaded)) == (4, 400, repr(whole))
    if options:
        assert_array_equal(loaded.sediment_thickness, whole.sediment_thickness)
        assert loaded.summary.sediment > 0
    shorter = Model.load(tmp_path / "model.npz", dt=1)
    shorter.step()
    assert shorter.time == 201


def test_a_budget_must_be_asked_for_and_other_files_are_refused(tmp_path):
    with pytest.raises(ValueError, match="keeps_budget=True"):
        Model.random(9, 9).experiment(1)
    np.savez(tmp_path / "other.npz", heights=np.ones((3, 3)))
    with pytest.raises(ValueError, match="not a file of"):
        Model.load(tmp_path / "other.npz")
