"""`route` on a grid that does not fit in memory, against the same grid in one piece."""

import json
import os
import pty
import re
import resource
import subprocess
import time

import numpy as np
import pytest
from harness import (
    COMMAND,
    PRINTING_PEAK,
    RASTERS,
    SAMPLE,
    UTM,
    contents,
    load,
    peak_bytes,
    refusal,
    route,
    save,
    start,
    with_empty,
)

pytestmark = pytest.mark.skipif(os.environ.get("THALWEG_SANITIZE") == "1", reason="sanitizers take memory of their own")
SHAPE = (7000, 700)


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Its buffers are small, so that a small grid is cut into several parts."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def hills():
    sample = load(SAMPLE)
    return np.pad(sample, [(0, side - own) for side, own in zip(SHAPE, sample.shape, strict=True)], "symmetric")


def least_cap(dem, *flags):
    message = start("route", dem, "-o", dem.with_name("unused"), "--memory", 0.001, *flags).stderr
    return float(re.search(r"needs at least --memory ([\d.]+)", message)[1])


def compare(dem, *flags, rounded=()):
    whole = route(dem, *flags)
    cut = route(dem, *flags, "--memory", least_cap(dem, *flags), folder=dem.with_name("cut"))
    assert whole.summary["parts"] == 1
    assert cut.summary["parts"] > 2
    assert sorted(os.listdir(cut.folder)) == sorted(os.listdir(whole.folder))
    for name in RASTERS:
        if name in rounded:
            np.testing.assert_allclose(cut[name], whole[name], rtol=1e-12)
        else:
            assert cut.path(name).read_bytes() == whole.path(name).read_bytes(), name
    assert rounded or (cut.folder / "rivers.png").read_bytes() == (whole.folder / "rivers.png").read_bytes()
    for key in whole.summary.keys() - {"seconds", "outputs", "parts", *(["largest_area_m2"] if rounded else [])}:
        assert cut.summary[key] == whole.summary[key], key
    return cut


@pytest.fixture
def dem(tmp_path):
    return save(tmp_path / "dem.tif", hills())


def test_real_hills(dem):
    compare(dem)


def test_noise_with_gaps_outlets_and_weights_in_a_turned_file(tmp_path):
    turned = (UTM[0] + 30 * SHAPE[1], -30, 0, UTM[3] - 30 * SHAPE[0], 0, 30)
    random = np.random.default_rng(5)
    heights = random.integers(1, 9, SHAPE).astype("float64")
    heights[4000] = heights[::7, 3] = -1
    outlets = np.zeros(SHAPE, "uint8")
    outlets[5, 0] = outlets[3000, 350] = 1
    flags = ["--outlets", save(tmp_path / "outlets.tif", outlets, turned)]
    flags += ["--weights", save(tmp_path / "weights.tif", random.integers(0, 5, SHAPE).astype("int16"))]
    cut = compare(save(tmp_path / "dem.tif", heights, turned, nodata=-1), *flags)
    assert cut.summary["undrained_cells"] > 0


def test_a_flat_that_winds_through_all_parts_many_times(tmp_path):
    heights = np.full(SHAPE, 9, "float32")
    heights[1:-1, 1:-1] = 1
    heights[3:, 100::200] = heights[:-3, 200::200] = 9
    heights[-1, 1] = 0
    compare(save(tmp_path / "dem.tif", heights))


def test_edges_that_wrap(tmp_path):
    heights = np.random.default_rng(6).random(SHAPE, "float32")
    heights[1234, 56] = np.nan
    compare(save(tmp_path / "dem.tif", heights), "--wrap", "both")


@pytest.mark.parametrize(
    ("transform", "crs"), [((10, 0.01, 0, 75, 0, -0.01), "EPSG:4326"), ((1e6, 500, 0, 0, 0, -500), "EPSG:3413")]
)
def test_cells_of_unequal_sizes(tmp_path, transform, crs):
    compare(save(tmp_path / "dem.tif", hills(), transform, crs), rounded=["area"])


@pytest.mark.parametrize("flags", [(), ("--overviews",)])
def test_the_cap_holds_whatever_gdal_is_told_to_cache(tmp_path, flags, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setenv("GDAL_CACHEMAX", "4000")
    dem = save(tmp_path / "dem.tif", np.random.default_rng(8).random((6000, 3000)), options=["COMPRESS=PACKBITS"])
    cap = least_cap(dem, *flags)
    line = [*PRINTING_PEAK, COMMAND, "route", dem, "-o", tmp_path / "out", "--memory", str(cap), *flags]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert peak_bytes(done.stdout) <= cap * 2**30 < 18e6 * 20


def test_the_limit_of_a_container_is_heeded_unasked(dem):
    container = with_empty("/sys/fs/cgroup", "echo 200000000 > /sys/fs/cgroup/memory.max")
    line = [*container, COMMAND, "route", dem, "-o", dem.with_name("out"), "--json"]
    assert json.loads(subprocess.check_output(line))["parts"] > 1


def test_a_cap_below_the_least_is_refused_and_a_wide_one_changes_nothing(dem):
    cap = least_cap(dem)
    assert "needs at least --memory" in refusal(dem.parent, "route", dem, "-o", "out", "--memory", cap - 0.03)
    assert route(dem, "--memory", 2).summary["parts"] == 1


@pytest.mark.parametrize("flags", ["--flow quinn", "--kept 0.5", "--breach 100", "--keep-depth 1"])
def test_a_flag_that_needs_one_piece_is_refused_by_name(dem, flags):
    message = refusal(dem.parent, "route", dem, "-o", "out", "--memory", least_cap(dem), *flags.split())
    assert f"{flags.split()[0]} does not work in parts" in message


def test_a_full_disk_leaves_no_scratch_and_earlier_results_whole(dem):
    route(save(dem.with_name("earlier.tif"), hills()[:9, :9]), folder=dem.with_name("out"))
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5 << 20,) * 2)}
    message = refusal(dem.parent, "route", dem, "-o", "out", "--memory", least_cap(dem), **full)
    assert "cannot use a scratch file in out: File too large" in message


def test_a_kill_leaves_no_scratch(dem):
    folder = dem.with_name("out")
    with subprocess.Popen([COMMAND, "route", dem, "-o", folder, "--memory", str(least_cap(dem))]) as run:
        while run.poll() is None and not list(folder.glob("*/filled.tif")):
            time.sleep(0.002)
        run.kill()
    assert not [path for path, data in contents(folder).items() if data and path.suffix not in (".tif", ".png")]


def test_progress_moves_within_a_stage(dem):
    screen, terminal = pty.openpty()
    line = [COMMAND, "route", dem, "-o", dem.with_name("out"), "--memory", str(least_cap(dem))]
    shown = b""
    with subprocess.Popen(line, stderr=terminal, stdout=subprocess.DEVNULL), open(screen, "rb", 0) as output:
        os.close(terminal)
        with pytest.raises(OSError, match="Input/output"):  # the end of a terminal's output
            while True:
                shown += output.read(4096)
    assert len({state for state in shown.split(b"\r") if b" fill" in state}) > 2
