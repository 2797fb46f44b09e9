"""Public DEMs, in the folder that THALWEG_DEMS names, against the fills of RichDEM and scikit-image in filled/."""

import os
from pathlib import Path

import numpy as np
import pytest
from harness import Result, load, receivers_of, route
from numpy.testing import assert_array_equal

FOLDER = os.environ.get("THALWEG_DEMS")
pytestmark = pytest.mark.skipif(not FOLDER, reason="THALWEG_DEMS names no folder")


def outlets_of(valid):
    padded = np.pad(valid, 1)
    return valid & ~np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).all(axis=(2, 3))


def ends_of(receivers):
    for _ in range(receivers.size.bit_length()):
        receivers = receivers[receivers]
    return receivers


# The last two numbers span the largest accumulations of RichDEM, pyflwdir and WhiteboxTools, which differ on ties.
@pytest.mark.parametrize(
    ("name", "raised", "least", "most"),
    [
        ("bigtujunga.tif", 4806, 359348, 360603),
        ("eno_geo.tif", 20050, 184584, 185027),
        ("lidar_potholes.tif", 72980, 138789, 141995),
        ("olinda.tif", 1221, 3172, 7053),
        ("srtm_front_range.asc", 194, 7175, 7304),
        ("tidal_marsh.asc", 15719, 88930, 89304),
    ],
)
def test_the_fill_is_exact_and_every_path_ends_at_an_outlet(tmp_path, name, raised, least, most):
    result = route(Path(FOLDER, name), *(["--crs", "EPSG:4326"] if name.startswith("srtm") else []), folder=tmp_path)
    codes, filled, totals = result["directions"], result["filled"], result["accumulation"]
    valid = codes != 255
    reference = load(Path(FOLDER, "filled", name).with_suffix(".tif"))
    assert_array_equal(filled.astype(reference.dtype)[valid], reference[valid])
    assert (filled[~valid] == np.array(result.band("filled").get("noDataValue", 0), filled.dtype)).all()
    assert result.summary["raised_cells"] == raised
    assert not name.startswith("srtm") or result.summary["largest_area_m2"] == pytest.approx(47.7e6, rel=0.01)

    receivers = receivers_of(codes)
    ends = ends_of(receivers)[valid.ravel()]
    assert (outlets_of(valid) & (codes == 0)).ravel()[ends].all()
    assert (filled.ravel()[receivers] <= filled.ravel()).all()

    flows = valid.ravel() & (codes.ravel() != 0)
    inflow = np.bincount(receivers[flows], totals.ravel()[flows], codes.size)
    assert_array_equal(totals.ravel(), inflow + valid.ravel())
    assert 0.98 * least <= totals.max() <= 1.02 * most


def test_lidar_potholes_hold_their_volume_and_breaching_moves_little_of_it(tmp_path):
    dem = Path(FOLDER, "lidar_potholes.tif")
    assert Result("lakes", dem, (), tmp_path).summary["lake_volume_m3"] == pytest.approx(450_134, abs=1)
    breached = route(dem, "--breach", "inf", folder=tmp_path).summary
    assert breached["raised_cells"] == 0
    assert 0 < breached["cut_m3"] < 0.05 * 450_134
