"""thalweg-mpi's route against thalweg's, and how it fails."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from harness import PRINTING_PEAK, SAMPLE, load, peak_bytes, rough_terrain, route, save, with_empty
from ranks import RANKS, compare, refusal, start


def test_tiles_and_resampled_weights_are_those_of_one_process(tmp_path):
    east = save(tmp_path / "east.tif", rough_terrain(), (500930, 30, 0, 4000000, 0, -30))
    rain = save(tmp_path / "rain.tif", rough_terrain(7, 12), (499820, 180, 0, 4000180, 0, -180))
    compare(
        tmp_path,
        3,
        "route",
        save(tmp_path / "west.tif", rough_terrain()),
        east,
        "--weights",
        rain,
        "--resample",
        "nearest",
    )


@pytest.mark.parametrize("ranks", RANKS)
def test_the_files_and_the_summary_are_those_of_one_process(tmp_path, ranks):
    compare(tmp_path, ranks, "route", save(tmp_path / "dem.tif", load(SAMPLE)), "--encoding", "grass")


def test_cells_in_degrees_have_their_own_rows_sizes(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain(60, 40), (10, 1, 0, 75, 0, -1), "EPSG:4326")
    compare(tmp_path, 4, "route", dem, rounded=["area"])


def test_turned_files_with_nodata_outlets_and_weights(tmp_path):
    turned = (500000 + 31 * 30, -30, 0, 4000000 - 300 * 30, 0, 30)
    heights = rough_terrain(300, 31).astype("float64")
    heights[140:160] = heights[::7, 3] = -1
    outlets = np.zeros(heights.shape, "uint8")
    outlets[5, 0] = 1
    flags = ["--outlets", save(tmp_path / "outlets.tif", outlets, turned)]
    flags += ["--weights", save(tmp_path / "weights.tif", rough_terrain(300, 31)[::-1])]
    summary = compare(
        tmp_path, 3, "route", save(tmp_path / "dem.tif", heights, turned, nodata=5), "--nodata", -1, *flags
    )
    assert summary["undrained_cells"] > 0
    assert len(summary["warnings"]) == 1


def test_a_grid_round_the_globe_wraps(tmp_path):
    dem = save(tmp_path / "globe.tif", rough_terrain(15, 36), (-180, 10, 0, 75, 0, -10), "EPSG:4326")
    assert compare(tmp_path, 4, "route", dem, rounded=["area"])["wrap"] == "east-west"


def test_many_bands_of_tiles_with_overviews_and_joined_edges(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain(1100, 300))
    compare(tmp_path, 3, "route", dem, "--overviews", "--wrap", "north-south")


def test_ranks_that_do_not_see_the_folder_send_their_tiles_to_the_first(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain(1100, 300))
    folder = route(dem, folder=tmp_path / "out").folder
    expected = {path: path.read_bytes() for path in folder.iterdir()}
    line = ("route", dem, "-o", folder)
    done = start(2, *line, ":", "-n", 2, *with_empty(folder), os.environ["THALWEG_MPI_COMMAND"], *line)
    assert done.returncode == 0, done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == expected


def test_more_ranks_than_rows(tmp_path):
    heights = rough_terrain(3, 20)
    heights[1, 9] = np.nan
    compare(tmp_path, 7, "route", save(tmp_path / "dem.tif", heights), "--nodata-is-wall")


@pytest.mark.skipif("THALWEG_DEMS" not in os.environ, reason="THALWEG_DEMS is not set")
def test_real_models(tmp_path):
    folder = Path(os.environ["THALWEG_DEMS"])
    for number, reference in enumerate(sorted((folder / "filled").glob("*.tif"))):
        (tmp_path / reference.stem).mkdir()
        dem = next(folder.glob(f"{reference.stem}.*"))
        flags = ["--crs", "EPSG:4326"] if dem.name.startswith("srtm") else []
        compare(tmp_path / reference.stem, RANKS[-1 - number % 4], "route", dem, *flags, rounded=["area"])


def test_a_fault_that_one_rank_reads_is_one_message_and_earlier_files_stay(tmp_path):
    heights = rough_terrain(400, 300)
    dem = save(tmp_path / "dem.tif", heights)
    route(dem, folder=tmp_path / "out")
    os.truncate(dem, dem.stat().st_size - 5000)
    message = refusal(tmp_path, 4, "route", "dem.tif", "-o", "out")
    assert "dem.tif is truncated or damaged within rows 300 to 399" in message
    assert message.endswith("(on rank 3)")
    heights[250, 7] = np.inf
    save(dem, heights)
    assert "an infinite value at row 250, column 7" in refusal(tmp_path, 4, "route", "dem.tif", "-o", "new")


def test_a_full_disk_ends_all_ranks(tmp_path):
    save(tmp_path / "dem.tif", np.random.default_rng(1).random((1000, 1000)))
    # 5 MB, since MPI's own shared files must fit under the limit too.
    limited = ["sh", "-c", 'ulimit -f 10000 && exec "$@"', "sh"]
    small_segments = {**os.environ, "OMPI_MCA_btl_vader_segment_size": str(4 << 20)}
    message = refusal(tmp_path, 3, "route", "dem.tif", "-o", "out", wrapper=limited, env=small_segments)
    assert "cannot write out/" in message


def test_ranks_share_the_cores_unless_told_otherwise(tmp_path):
    untold = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    done = start(2, "route", save(tmp_path / "dem.tif", rough_terrain()), "-o", tmp_path / "out", "--json", env=untold)
    assert json.loads(done.stdout)["threads"] <= max(1, os.cpu_count() // 2)


def test_wrong_flags_and_missing_files_are_told_once(tmp_path):
    assert "cannot open none.tif" in refusal(tmp_path, 3, "route", "none.tif", "-o", "out")
    assert "--output is required" in refusal(tmp_path, 3, "route", "none.tif")
    assert start(3, "--help").stdout.count("Routes water") == 1


def test_what_cannot_run_in_parts_is_refused_by_name(tmp_path):
    save(tmp_path / "dem.tif", rough_terrain())
    for line in (
        "route --flow quinn",
        "route --kept 0.5",
        "route --memory 1",
        "layers --only flow_angle",
        "layers --breach 9",
    ):
        job, flag, _ = line.split()
        assert re.search(
            f"{flag}.* does not work across ranks", refusal(tmp_path, 2, job, "dem.tif", "-o", "out", *line.split()[1:])
        )


def test_ranks_with_other_flags_or_files_are_refused(tmp_path):
    for folder, kind in {"a": "float32", "b": "float64"}.items():
        (tmp_path / folder).mkdir()
        save(tmp_path / folder / "dem.tif", rough_terrain().astype(kind))
    line = ("route", "dem.tif", "-o", "out")
    second = (":", "-n", 1, "-wdir", tmp_path / "b", os.environ["THALWEG_MPI_COMMAND"], *line)
    for flags in (["--bogus"], ["--weights", "dem.tif"]):
        message = refusal(tmp_path / "a", 1, *line, *second, *flags)
        assert message == "thalweg: the command line differs from rank 0's (on rank 1)"
    assert refusal(tmp_path / "a", 1, *line, *second) == "thalweg: dem.tif differs from rank 0's (on rank 1)"


def test_no_rank_holds_the_whole_grid(tmp_path):
    """Beyond what a small grid takes, each of four ranks needs about a quarter of one rank's memory."""

    def peak(ranks, rows):
        dem = save(tmp_path / "dem.tif", np.add.outer(np.arange(rows), np.arange(1500)).astype("float64"))
        done = start(ranks, "route", dem, "-o", tmp_path / "out", wrapper=PRINTING_PEAK)
        assert done.returncode == 0, done.stderr
        return peak_bytes(done.stdout)

    assert peak(4, 10000) - peak(4, 2000) < 0.4 * (peak(1, 10000) - peak(1, 2000))
