"""thalweg evolve."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import COMMAND, SAMPLE, grid, load, refusal, rough_terrain, save, start
from numpy.typing import NDArray
from osgeo import gdal

UNIT_CELLS = (500000, 1, 0, 4000000, 0, -1)
ON_THE_GROUND = ("--k", 1e-5, "--m", 0.5, "--n", 1.5, "--dt", 5000)


def evolve(folder: Path, *flags: object) -> NDArray[np.float64]:
    done = start("evolve", "-o", folder, *flags)
    assert done.returncode == 0, done.stderr
    return np.asarray(load(folder / "heights.tif"), dtype=np.float64)


def test_the_defaults_are_the_standard_problem(tmp_path: Path) -> None:
    spelled = ("--k", 0.009608995471851454, "--m", 0.8, "--n", 2, "--uplift", 0.002, "--dt", 1000, "--steps", 121)
    done = start("evolve", "--size", 100, "-o", tmp_path, "--json")
    heights = load(tmp_path / "heights.tif")
    assert np.array_equal(heights, evolve(tmp_path / "spelled", "--size", 100, *spelled))
    assert heights.mean() == pytest.approx(1.638, abs=0.05)
    assert json.loads(done.stdout)["mean_height"] == pytest.approx(heights.mean())
    assert load(tmp_path / "landscape.png").std() > 10


@pytest.mark.skipif("THALWEG_LANDSCAPE" not in os.environ, reason="THALWEG_LANDSCAPE names no folder")
def test_it_gives_the_published_heights(tmp_path: Path) -> None:
    published = Path(os.environ["THALWEG_LANDSCAPE"])
    one = evolve(tmp_path, "--from", published / "start.tif", "--steps", 1)
    assert np.abs(one - load(published / "after_1_step.tif")).max() < 0.001
    mean = evolve(tmp_path, "--from", published / "start.tif").mean()
    assert mean == pytest.approx(load(published / "after_121_steps.tif").mean(), abs=0.01)


@pytest.mark.parametrize(
    ("origin", "flags"),
    [
        (("--size", 60, "--seed", 4), ()),
        (("--from", SAMPLE), (*ON_THE_GROUND, "--through-depressions", "--diffusivity", 0.01)),
    ],
)
def test_a_continued_run_equals_an_unbroken_one(
    tmp_path: Path, origin: tuple[object, ...], flags: tuple[object, ...]
) -> None:
    early = evolve(tmp_path / "early", *origin, *flags, "--steps", 2)
    late = evolve(tmp_path / "late", "--from", tmp_path / "early/heights.tif", *flags, "--steps", 3)
    assert evolve(tmp_path / "whole", *origin, *flags, "--steps", 5).tobytes() == late.tobytes() != early.tobytes()


def test_a_restart_needs_no_flags(tmp_path: Path) -> None:
    flags = (
        "--size",
        50,
        "--k",
        1e-5,
        "--m",
        0.5,
        "--n",
        1,
        "--dt",
        0.1,
        "--diffusivity",
        0.1,
        "--through-depressions",
    )
    evolve(tmp_path / "early", *flags, "--steps", 2)
    evolve(tmp_path / "middle", "--from", tmp_path / "early/heights.tif", "--steps", 1)
    evolve(tmp_path / "late", "--from", tmp_path / "middle/heights.tif", "--steps", 4)
    evolve(tmp_path / "whole", *flags, "--steps", 7)
    assert (tmp_path / "late/heights.tif").read_bytes() == (tmp_path / "whole/heights.tif").read_bytes()
    done = start("evolve", "--from", tmp_path / "late/heights.tif", "--dt", 5, "--steps", 2, "-o", tmp_path, "--json")
    assert json.loads(done.stdout)["time"] == pytest.approx(10.7)


def test_a_restart_asks_again_for_a_raster(tmp_path: Path) -> None:
    evolve(tmp_path / "early", "--size", 9, "--uplift", save(tmp_path / "u.tif", rough_terrain(9, 9)), "--steps", 1)
    assert "raster u.tif as --uplift" in refusal(tmp_path, "evolve", "--from", "early/heights.tif", "-o", "late")


def test_heights_that_record_only_their_steps_go_on(tmp_path: Path) -> None:
    small_cells = (0, 0.1, 0, 5, 0, -0.1)
    old = save(
        tmp_path / "old.tif", rough_terrain(), small_cells, None, edit=lambda d: d.SetMetadataItem("THALWEG_STEPS", "7")
    )
    summary = json.loads(start("evolve", "--from", old, "--steps", 1, "-o", tmp_path, "--json").stdout)
    assert (summary["last_step"], summary["time"]) == (8, 8000)


def test_frames_change_nothing_and_their_numbers_go_on(tmp_path: Path) -> None:
    framed = evolve(tmp_path / "a", "--size", 20, "--steps", 5, "--frames", 2)
    assert np.array_equal(framed, evolve(tmp_path / "plain", "--size", 20, "--steps", 5))
    evolve(tmp_path / "b", "--from", tmp_path / "a/heights.tif", "--steps", 1, "--frames", 2)
    frames = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/frame*.png"))
    assert frames == ["a/frame_000002.png", "a/frame_000004.png", "b/frame_000006.png"]


def test_padded_numbers_are_decimal_and_every_frame_is_an_output(tmp_path: Path) -> None:
    done = start("evolve", "--size", "020", "--steps", "010", "--frames", "04", "-o", tmp_path, "--json")
    summary = json.loads(done.stdout)
    assert (summary["rows"], summary["steps"]) == (20, 10)
    assert sorted(summary["outputs"]) == sorted(map(str, tmp_path.iterdir()))


def test_distances_are_on_the_ground_and_the_grid_is_kept(tmp_path: Path) -> None:
    dem = save(tmp_path / "dem.tif", grid("0 10 -9999", "int16"), nodata=-9999)
    mask = save(tmp_path / "mask.tif", grid("1 0 0", "uint8"))
    terms = ("--k", 2, "--m", 0.5, "--n", 1, "--dt", 1, "--uplift", 2, "--steps", 1)
    heights = evolve(tmp_path / "out", "--from", dem, "--outlets", mask, *terms)
    np.testing.assert_allclose(heights, [[0, (10 + 2) / (1 + 2 * 900**0.5 / 30), np.nan]])
    written, given = gdal.Open(str(tmp_path / "out/heights.tif")), gdal.Open(str(dem))
    assert written.GetGeoTransform() == given.GetGeoTransform()
    assert written.GetSpatialRef().IsSame(given.GetSpatialRef())


def test_terms_may_be_rasters(tmp_path: Path) -> None:
    rates = rough_terrain(12, 12)
    uplift = save(tmp_path / "uplift.tif", rates, UNIT_CELLS)
    hard = save(tmp_path / "k.tif", 0 * rates, UNIT_CELLS)
    expected = evolve(tmp_path / "out", "--size", 12, "--steps", 0)
    expected[1:-1, 1:-1] += rates[1:-1, 1:-1]
    flags = ("--uplift", uplift, "--k", hard, "--dt", 1, "--steps", 1)
    assert np.array_equal(evolve(tmp_path / "out", "--size", 12, *flags), expected)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--from DEM or --size N"),
        ("--size 9 --from dem.tif", "excludes"),
        ("--size 0", "--size: Value 0 not in range"),
        ("--size 9 --steps -1", "--steps: Value -1 not in range"),
        ("--size 9 --frames 0", "--frames: Value 0 not in range"),
        ("--size 9 --k -1", "k is -1"),
        ("--size 9 --k nan", "k is nan"),
        ("--size 9 --k 1,5", "1,5"),
        ("--size 9 --n 0", "n is 0"),
        ("--size 9 --dt inf", "dt is inf"),
        ("--size 9 --diffusivity -2", "diffusivity is -2"),
        ("--size 9 --uplift dem.tif", "but the landscape has 9"),
        ("--size 9 --k 0 --uplift 1e305 --steps 3", "overflowed"),
        ("--from dem.tif --outlets zeros.tif", "cells is fixed"),
        ("--from heights.tif", "would overwrite the input"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(tmp_path: Path, flags: str, message: str) -> None:
    for name, scale in {"dem": 1, "heights": 1, "zeros": 0}.items():
        save(tmp_path / f"{name}.tif", scale * rough_terrain())
    assert message in refusal(tmp_path, "evolve", "-o", ".", *flags.split())


def test_an_interrupted_run_leaves_its_last_heights_whole(tmp_path: Path) -> None:
    folder = tmp_path / "out"
    with subprocess.Popen([COMMAND, *"evolve --size 30 --steps 1000000 --frames 3 -o".split(), folder]) as process:
        while not (folder / "frame_000006.png").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == -signal.SIGTERM
    assert not list(folder.glob(".*"))
    steps = gdal.Open(str(folder / "heights.tif")).GetMetadataItem("THALWEG_STEPS")
    assert np.array_equal(load(folder / "heights.tif"), evolve(tmp_path / "again", "--size", 30, "--steps", steps))
