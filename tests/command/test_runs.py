"""A folder holds one whole set of results, whatever else runs or is killed."""

import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import COMMAND, RASTERS, UTM, grid, load, rough_terrain, route, save, start

WHOLE = sorted(["rivers.png", *(f"{name}.tif" for name in RASTERS)])
EVOLVED = ["heights.tif", "landscape.png", "series.csv", "series.png"]
uncapped_only = pytest.mark.skipif(os.environ.get("THALWEG_SANITIZE") == "1", reason="sanitizers reserve terabytes")


def widths(folder):
    return {load(path).shape[1] for path in folder.glob("*.tif")}


def test_runs_at_the_same_time_leave_one_set(tmp_path):
    dems = [save(tmp_path / f"{columns}.tif", rough_terrain(4, columns)) for columns in range(3, 7)]
    for _ in range(3):
        runs = [subprocess.Popen([COMMAND, "route", dem, "-o", tmp_path / "out"]) for dem in dems]
        assert [run.wait() for run in runs] == [0] * len(dems)
        assert sorted(os.listdir(tmp_path / "out")) == WHOLE
        assert len(widths(tmp_path / "out")) == 1


def test_evolving_runs_take_turns_and_leave_only_their_own_frames(tmp_path):
    lines = [f"evolve --size 9 --steps 12 --frames {every}" for every in (3, 4)]
    runs = [subprocess.Popen([COMMAND, *line.split(), "-o", tmp_path]) for line in lines]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(int(path.stem[6:]) for path in tmp_path.glob("frame_*.png")) in ([3, 6, 9, 12], [4, 8, 12])
    (tmp_path / "frame_notes.png").touch()
    assert start(*"evolve --size 9 --steps 2 --frames 2 -o".split(), tmp_path).returncode == 0
    assert sorted(os.listdir(tmp_path)) == [
        "animation.png",
        "frame_000002.png",
        "frame_000002.tif",
        "frame_notes.png",
        *EVOLVED,
    ]


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
@pytest.mark.parametrize("rename", [1, 3, 6, 7, 11])
def test_the_run_after_a_kill_finds_one_whole_set(tmp_path, rename):
    folder = route(save(tmp_path / "old.tif", grid("2 1")), folder=tmp_path / "out").folder
    kill = ["strace", "-o", os.devnull, "-e", f"inject=rename,renameat,renameat2:signal=KILL:when={rename}"]
    subprocess.run([*kill, COMMAND, "route", save(tmp_path / "new.tif", grid("3 2 1")), "-o", folder], check=False)
    assert list(folder.glob(".thalweg-*"))
    assert len(widths(folder)) <= 1
    assert start("evolve", "--from", folder / "filled.tif", "--steps", 0, "-o", folder).returncode == 0
    assert sorted(os.listdir(folder)) == sorted([*WHOLE, *EVOLVED])
    assert widths(folder) == {2 if rename <= 6 else 3}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """Options that leave a run so many megabytes beyond what its libraries take, which differs between machines."""
    folder = tmp_path_factory.mktemp("idle")
    with subprocess.Popen([COMMAND, *"evolve --size 9 --steps 1000000000 -o".split(), folder]) as run:
        while run.poll() is None and not os.listdir(folder):
            time.sleep(0.01)
        idle = int(Path(f"/proc/{run.pid}/statm").read_text().split()[0]) * resource.getpagesize()
        run.terminate()
    return lambda more: {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (idle + (more << 20),) * 2)}


@uncapped_only
@pytest.mark.parametrize("megabytes", [20, 150, 250, 700])
def test_many_gauges_under_a_memory_cap_are_whole_or_refused(tmp_path, capped, megabytes):
    dem = save(tmp_path / "dem.tif", rough_terrain(250, 200))
    rows = (f"G{i},{UTM[0] + 15 + 30 * (i % 200)},{UTM[3] - 15 - 30 * (i // 200)}\n" for i in range(50000))
    (tmp_path / "a.csv").write_text("name,x,y\n" + "".join(rows))
    done = start("watershed", dem, "--gauges", "a.csv", "-o", "out", "--json", cwd=tmp_path, **capped(megabytes))
    if done.returncode == 0 or megabytes == 700:
        assert len(json.loads(done.stdout)["gauges"]) == 50000
    else:
        assert (done.returncode, "memory" in done.stderr, (tmp_path / "out").exists()) == (1, True, False)


@uncapped_only
def test_route_works_in_parts_by_itself_under_a_limit_of_the_system(tmp_path, capped):
    dem = save(tmp_path / "dem.tif", rough_terrain(6000, 4000))
    whole, cut = route(dem), route(dem, folder=tmp_path / "cut", **capped(400))
    assert cut.summary["parts"] > whole.summary["parts"] == 1
    assert all(cut.path(name).read_bytes() == whole.path(name).read_bytes() for name in RASTERS)


@uncapped_only
@pytest.mark.parametrize("shape", [(1, 2000000), (2000000, 1)])
def test_a_thin_grid_takes_no_more_than_its_estimate(tmp_path, capped, shape):
    dem = save(tmp_path / "dem.tif", np.arange(2e6).reshape(shape))
    message = start("route", dem, "-o", tmp_path / "out", **capped(50)).stderr
    estimate = int(message.split(" needs ")[1].split()[0].replace(",", ""))
    with subprocess.Popen([COMMAND, "route", dem, "-o", tmp_path / "out"]) as run:
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    assert usage.ru_maxrss * 1024 < estimate
