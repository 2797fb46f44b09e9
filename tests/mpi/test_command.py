"""thalweg-mpi against thalweg."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import RASTERS, SAMPLE, contents, load, rough_terrain, route, save

RANKS = (1, 2, 3, 4, 7)


def start(ranks, *arguments, wrapper=(), **options):
    command = [os.environ["THALWEG_MPIRUN"], "-n", str(ranks), *wrapper, os.environ["THALWEG_MPI_COMMAND"]]
    return subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, text=True, check=False, timeout=300, **options
    )


def own_lines(text):
    return [line for line in text.splitlines() if line.startswith("thalweg:")]


def compare(tmp_path, ranks, dem, *flags, rounded=()):
    """Every file has the same bytes, but for the `rounded` sums, and the summary is the same."""
    alone = route(dem, *flags, folder=tmp_path / "alone")
    done = start(ranks, "route", dem, "-o", tmp_path / "shared", "--json", *flags)
    assert done.returncode == 0, done.stderr
    assert own_lines(done.stderr) == own_lines(alone.warnings)
    assert sorted(os.listdir(tmp_path / "shared")) == sorted(os.listdir(alone.folder))
    for path in alone.folder.iterdir():
        if path.stem in rounded:
            np.testing.assert_allclose(load(tmp_path / "shared" / path.name), load(path), rtol=1e-12)
        elif path.stem in RASTERS or not rounded:
            assert (tmp_path / "shared" / path.name).read_bytes() == path.read_bytes(), path.name
    summary = json.loads(done.stdout)
    assert summary["ranks"] == ranks
    for key in alone.summary.keys() - {"seconds", "outputs", "ranks"}:
        is_sum = key in ("largest_area_m2", "raised_m3")
        assert summary[key] == (pytest.approx(alone.summary[key], rel=1e-12) if is_sum else alone.summary[key]), key
    return summary


def refusal(folder, ranks, *arguments):
    before = contents(folder)
    done = start(ranks, *arguments, cwd=folder)
    assert done.returncode in (1, 2), done.stderr
    assert done.stdout == ""
    assert contents(folder) == before
    (message,) = own_lines(done.stderr)
    return message


def test_tiles_and_resampled_weights_are_those_of_one_process(tmp_path):
    east = save(tmp_path / "east.tif", rough_terrain(), (500930, 30, 0, 4000000, 0, -30))
    rain = save(tmp_path / "rain.tif", rough_terrain(7, 12), (499820, 180, 0, 4000180, 0, -180))
    compare(tmp_path, 3, save(tmp_path / "west.tif", rough_terrain()), east, "--weights", rain, "--resample", "nearest")


@pytest.mark.parametrize("ranks", RANKS)
def test_the_files_and_the_summary_are_those_of_one_process(tmp_path, ranks):
    compare(tmp_path, ranks, save(tmp_path / "dem.tif", load(SAMPLE)), "--encoding", "grass")


def test_cells_in_degrees_have_their_own_rows_sizes(tmp_path):
    dem = save(tmp_path / "dem.tif", rough_terrain(60, 40), (10, 1, 0, 75, 0, -1), "EPSG:4326")
    compare(tmp_path, 4, dem, rounded=["area"])


def test_turned_files_with_nodata_outlets_and_weights(tmp_path):
    turned = (500000 + 31 * 30, -30, 0, 4000000 - 300 * 30, 0, 30)
    heights = rough_terrain(300, 31).astype("float64")
    heights[140:160] = heights[::7, 3] = -1
    outlets = np.zeros(heights.shape, "uint8")
    outlets[5, 0] = 1
    flags = ["--outlets", save(tmp_path / "outlets.tif", outlets, turned)]
    flags += ["--weights", save(tmp_path / "weights.tif", rough_terrain(300, 31)[::-1])]
    summary = compare(tmp_path, 3, save(tmp_path / "dem.tif", heights, turned, nodata=5), "--nodata", -1, *flags)
    assert summary["undrained_cells"] > 0
    assert len(summary["warnings"]) == 1


def test_more_ranks_than_rows(tmp_path):
    heights = rough_terrain(3, 20)
    heights[1, 9] = np.nan
    compare(tmp_path, 7, save(tmp_path / "dem.tif", heights), "--nodata-is-wall")


@pytest.mark.skipif("THALWEG_DEMS" not in os.environ, reason="THALWEG_DEMS is not set")
def test_real_models(tmp_path):
    folder = Path(os.environ["THALWEG_DEMS"])
    for number, reference in enumerate(sorted((folder / "filled").glob("*.tif"))):
        (tmp_path / reference.stem).mkdir()
        dem = next(folder.glob(f"{reference.stem}.*"))
        flags = ["--crs", "EPSG:4326"] if dem.name.startswith("srtm") else []
        compare(tmp_path / reference.stem, RANKS[-1 - number % 4], dem, *flags, rounded=["area"])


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


def test_a_failure_of_the_leader_while_it_writes_ends_all_ranks(tmp_path):
    save(tmp_path / "dem.tif", np.random.default_rng(1).random((1000, 1000)))
    before = contents(tmp_path)
    # 5 MB, since MPI's own shared files must fit under the limit too.
    limited = ["sh", "-c", 'ulimit -f 10000 && exec "$@"', "sh"]
    small_segments = {**os.environ, "OMPI_MCA_btl_vader_segment_size": str(4 << 20)}
    done = start(3, "route", "dem.tif", "-o", "out", wrapper=limited, cwd=tmp_path, env=small_segments)
    assert done.returncode == 1
    (message,) = own_lines(done.stderr)
    assert "cannot write out/" in message
    assert contents(tmp_path) == before


def test_wrong_flags_and_missing_files_are_told_once(tmp_path):
    assert "cannot open none.tif" in refusal(tmp_path, 3, "route", "none.tif", "-o", "out")
    assert "--output is required" in refusal(tmp_path, 3, "route", "none.tif")
    assert start(3, "--help").stdout.count("Routes water") == 1


def test_what_cannot_run_in_parts_is_refused_by_name(tmp_path):
    save(tmp_path / "globe.tif", rough_terrain(5, 36), transform=(-180, 10, 0, 25, 0, -10), crs="EPSG:4326")
    for flags in ((), ("--flow", "quinn"), ("--kept", "0.5"), ("--breach", "100"), ("--keep-depth", "1")):
        message = refusal(tmp_path, 2, "route", "globe.tif", "-o", "out", *flags)
        assert f"{flags[0] if flags else '--wrap'} does not work across ranks" in message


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
    measure = (
        "import os, resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "os.write(1, b'peak %d.' % resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )

    def peak(ranks, rows):
        dem = save(tmp_path / "dem.tif", np.add.outer(np.arange(rows), np.arange(1500)).astype("float64"))
        done = start(ranks, "route", dem, "-o", tmp_path / "out", wrapper=[sys.executable, "-c", measure])
        assert done.returncode == 0, done.stderr
        return max(map(int, re.findall(r"peak (\d+)\.", done.stdout)))

    assert peak(4, 10000) - peak(4, 2000) < 0.4 * (peak(1, 10000) - peak(1, 2000))
