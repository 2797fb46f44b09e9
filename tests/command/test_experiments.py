"""thalweg evolve: sediment, edges, rain, and what a run leaves to be read."""

import csv
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import load, refusal, rough_terrain, save, start
from osgeo import gdal
from test_evolve import evolve

BASIN = "--rows 20 --columns 30 --cell-size 100 50 --k 1e-4 --m 0.5 --n 1 --uplift 1e-3 --dt 2e4".split()


def series(folder: Path) -> list[dict[str, str]]:
    with (folder / "series.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def chunks(path: Path) -> list[tuple[bytes, bytes]]:
    data, at, found = path.read_bytes(), 8, []
    while at < len(data):
        (length,) = struct.unpack_from(">I", data, at)
        body = data[at + 4 : at + 8 + length]
        assert struct.unpack_from(">I", data, at + 8 + length) == (zlib.crc32(body),)
        found.append((body[:4], body[4:]))
        at += 12 + length
    return found


@pytest.mark.parametrize("origin", ["heights.tif", "frame_000003.tif"])
@pytest.mark.parametrize(
    "more", ["--n 1", "--n 1.5 --diffusivity 0.1 --rain 2 --flow freeman --wrap east-west --fixed south"]
)
def test_a_restart_equals_an_unbroken_run_with_its_sediment(tmp_path: Path, origin: str, more: str) -> None:
    uneven = "--rows 20 --columns 30 --k 1e-3 --m 0.5 --uplift 1e-4 --dt 100 --deposition 1"
    flags = f"{uneven} {more}".split()
    evolve(tmp_path / "early", *flags, "--steps", 3 if origin == "heights.tif" else 4, "--frames", 3)
    evolve(tmp_path / "late", "--from", tmp_path / "early" / origin, "--steps", 4)
    evolve(tmp_path / "whole", *flags, "--steps", 7)
    for name in ("heights.tif", "sediment.tif", "erosion_rate.tif", "sediment_flux.tif"):
        assert (tmp_path / "late" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert series(tmp_path / "late") == series(tmp_path / "whole")[4:]
    assert load(tmp_path / "early/frame_000003_sediment.tif").max() > 0


def test_a_restart_needs_the_sediment_of_its_own_step(tmp_path: Path) -> None:
    evolve(tmp_path / "early", *BASIN, "--deposition", 1, "--steps", 3, "--frames", 2)
    (tmp_path / "early/frame_000002_sediment.tif").unlink()
    assert "another step" in refusal(tmp_path, "evolve", "--from", "early/frame_000002.tif", "-o", "late")
    (tmp_path / "early/sediment.tif").unlink()
    assert "--sediment 0" in refusal(tmp_path, "evolve", "--from", "early/heights.tif", "-o", "late")
    evolve(tmp_path / "late", "--from", tmp_path / "early/heights.tif", "--sediment", 2, "--steps", 0)
    assert (load(tmp_path / "late/sediment.tif") == 2).all()


def test_the_series_accounts_for_the_change_of_volume(tmp_path: Path) -> None:
    heights = evolve(tmp_path, *BASIN, "--deposition", 0.5, "--steps", 12)
    rows = series(tmp_path)
    assert [int(row["step"]) for row in rows] == list(range(13))
    for row in rows[1:]:
        assert float(row["eroded"]) == pytest.approx(float(row["deposited"]) + float(row["exported"]), abs=1e-9)
    gained = sum(1e-3 * 18 * 28 * 5000 - float(row["exported"]) for row in rows[1:]) * 2e4
    assert heights.mean() == pytest.approx(float(rows[0]["mean_height"]) + gained / (600 * 5000))
    assert float(rows[-1]["relief"]) == np.ptp(heights)
    assert float(rows[-1]["sediment"]) == pytest.approx(load(tmp_path / "sediment.tif").sum() * 5000)
    assert gdal.Open(str(tmp_path / "heights.tif")).GetGeoTransform() == (0, 100, 0, 1000, 0, -50)
    assert load(tmp_path / "series.png").std() > 5


def test_a_long_series_is_thinned(tmp_path: Path) -> None:
    evolve(tmp_path, "--size", 3, "--steps", 1025)
    assert [int(row["step"]) for row in series(tmp_path)[-5:]] == [999, 1000, 1010, 1020, 1025]


def test_a_run_stops_at_its_steady_state(tmp_path: Path) -> None:
    summary = json.loads(start("evolve", *BASIN, "--steady", 1e-6, "-o", tmp_path, "--json").stdout)
    assert 10 < summary["steps"] < 5000
    assert float(series(tmp_path)[-2]["imbalance"]) > 1e-6 >= summary["imbalance"]
    assert summary["exported"] == pytest.approx(1e-3 * 18 * 28 * 5000, rel=1e-6)
    assert "no steady state" in start("evolve", *BASIN, "--steady", 1e-6, "--steps", 2, "-o", tmp_path).stderr


def test_every_parameter_is_printed_and_stored(tmp_path: Path) -> None:
    assert "uplift 0.002" in start("evolve", "--size", 5, "--steps", 1, "-o", tmp_path).stdout
    summary = json.loads(start("evolve", "--size", 5, "--n", 1, "--steps", 1, "-o", tmp_path, "--json").stdout)
    stored = gdal.Open(str(tmp_path / "heights.tif")).GetMetadata()
    assert {"k", "m", "n", "dt", "uplift", "diffusivity", "deposition", "rain"} <= summary["parameters"].keys()
    for name, value in summary["parameters"].items():
        assert type(value)(stored[f"THALWEG_{name.upper()}"]) == value


def test_frames_keep_their_heights_share_a_scale_and_make_an_animation(tmp_path: Path) -> None:
    evolve(tmp_path / "long", *BASIN, "--steps", 6, "--frames", 2)
    early = evolve(tmp_path / "short", *BASIN, "--steps", 2, "--frames", 2)
    assert np.array_equal(load(tmp_path / "long/frame_000002.tif"), early)
    frames = [tmp_path / f"long/frame_00000{step}.png" for step in (2, 4, 6)]
    first, last, alone = load(frames[0]), load(frames[2]), load(tmp_path / "short/frame_000002.png")
    legend = np.s_[..., 225:295, 260:480]  # the colours and their numbers
    assert np.array_equal(first[legend], last[legend])
    assert not np.array_equal(first[legend], alone[legend])

    parts = chunks(tmp_path / "long/animation.png")
    assert dict(parts)[b"acTL"][:4] == struct.pack(">I", 3)
    played = [data[4:] for kind, data in parts if kind == b"fdAT"]
    assert played == [b"".join(data for kind, data in chunks(frame) if kind == b"IDAT") for frame in frames]
    evolve(tmp_path / "long", *BASIN, "--steps", 1)
    assert sorted(path.name for path in (tmp_path / "long").iterdir()) == [
        "heights.tif",
        "landscape.png",
        "series.csv",
        "series.png",
    ]


def test_a_run_without_sediment_removes_an_earlier_runs_but_not_the_users(tmp_path: Path) -> None:
    evolve(tmp_path, "--size", 5, "--deposition", 1, "--steps", 1)
    save(tmp_path / "sediment.tif", rough_terrain())
    (tmp_path / "animation.png").touch()
    evolve(tmp_path, "--size", 5, "--steps", 1)
    assert sorted(path.name for path in tmp_path.glob("[ae]*")) == ["animation.png"]
    assert [path.name for path in tmp_path.glob("sediment*")] == ["sediment.tif"]


def test_the_seam_of_edges_that_wrap_makes_no_difference(tmp_path: Path) -> None:
    def run(name: str, heights: np.ndarray) -> np.ndarray:
        flags = "--wrap east-west --fixed South --deposition 1 --diffusivity 0.5 --k 1e-4 --n 1 --steps 3".split()
        return evolve(tmp_path / name, "--from", save(tmp_path / f"{name}.tif", heights), *flags)

    heights = np.random.default_rng(1).random((20, 30)) + np.arange(20)[::-1, None]
    evolved = run("plain", heights)
    np.testing.assert_allclose(run("turned", np.roll(heights, 7, 1)), np.roll(evolved, 7, 1), rtol=1e-10)
    assert np.array_equal(evolved[-1], heights[-1])
    assert (evolved[0] != heights[0]).all()


def test_rain_weighs_the_area(tmp_path: Path) -> None:
    flags = ("--size", 12, "--m", 0.5, "--n", 1, "--steps", 1)
    rain = save(tmp_path / "rain.tif", 0 * rough_terrain(12, 12) + 4)
    wet = evolve(tmp_path / "wet", *flags, "--k", 1e-4, "--rain", rain)
    np.testing.assert_allclose(wet, evolve(tmp_path / "soft", *flags, "--k", 2e-4))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--size 9 --deposition -1", "deposition is -1"),
        ("--size 9 --rain -1", "rain is -1"),
        ("--size 9 --sediment -1", "sediment is -1"),
        ("--size 9 --fixed up", "north, south, west and east"),
        ("--size 9 --fixed west --wrap east-west", "cannot be fixed"),
        ("--size 9 --wrap both", "cells is fixed"),
        ("--size 9 --cell-size 0", "--cell-size"),
        ("--size 9 --steady -1", "--steady"),
        ("--rows 9", "--columns"),
        ("--size 9 --deposition 1 --uplift 1e300 --cell-size 1e10", "the step cannot be solved at row"),
    ],
)
def test_bad_input_is_refused(tmp_path: Path, flags: str, message: str) -> None:
    assert message in refusal(tmp_path, "evolve", "-o", ".", *flags.split())
