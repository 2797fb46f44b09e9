#!/usr/bin/env python3
"""Times fill, D8 directions and accumulation in Thalweg and its peers, on one terrain and in one run.

"Compute" leaves out files and any compiling. Thalweg and the two Whiteboxes are also timed from file to file,
and Thalweg once more with only the three rasters that those write.
Needs rasterio, whitebox_tools on the PATH, and thalweg, whitebox-workflows, richdem2, pyflwdir, pysheds and
topotoolbox.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
from peers import IN_MEMORY, NODATA, Heights, write_dem

rasterio = import_module("rasterio")


@dataclass
class Timing:
    compute: float
    largest_accumulation: float
    file_to_file: float | None = None
    detail: str = ""


def read_band(path: Path) -> Heights:
    if path.suffix.lower() == ".npy":
        return np.asarray(np.nan_to_num(np.load(path), nan=NODATA), np.float32)
    with rasterio.open(path) as file:
        return np.asarray(file.read(1, masked=True).astype(np.float32).filled(NODATA))


def run_timed(*command: str | Path) -> tuple[str, float]:
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return output, time.perf_counter() - start


def run_whitebox(tool: list[str]) -> tuple[str, float]:
    """Its FillDepressions often panics in a race with its own threads. Only a run that ends is timed."""
    command = ["whitebox_tools", *tool, "-v", "--compress_rasters=false"]
    for _ in range(30):
        with suppress(subprocess.CalledProcessError):
            return run_timed(*command)
    return run_timed(*command)


def time_thalweg(command: Path, dem: Path, *flags: str) -> Timing:
    output, seconds = run_timed(command, "route", dem, "-o", dem.parent / "thalweg", "--json", *flags)
    summary = json.loads(output)
    stages = summary["seconds"]
    return Timing(
        compute=stages["fill"] + stages["route"] + stages["accumulate"],
        largest_accumulation=summary["largest_accumulation"]["value"],
        file_to_file=seconds,
        detail=f"{summary['backend']}, {summary['threads']} threads: "
        + ", ".join(f"{stage} {value:.3f}" for stage, value in stages.items()),
    )


def time_whitebox(dem: Path) -> Timing:
    """It writes three uncompressed rasters, where Thalweg compresses four and draws a picture."""
    filled, pointer, totals = (dem.with_name(f"whitebox_{name}.tif") for name in ("filled", "pointer", "totals"))
    compute = file_to_file = 0.0
    for tool in (
        ["-r=FillDepressions", f"--dem={dem}", f"--output={filled}", "--fix_flats"],
        ["-r=D8Pointer", f"--dem={filled}", f"--output={pointer}"],
        ["-r=D8FlowAccumulation", f"--input={pointer}", f"--output={totals}", "--pntr", "--out_type=cells"],
    ):
        output, seconds = run_whitebox(tool)
        elapsed = re.search(r"excluding I/O\): (?:(\d+)min )?(\d+)\.(\d+)s", output)
        if elapsed is None:
            raise RuntimeError(f"{tool[0]} printed no time")
        # What follows the point is a count of milliseconds, with no leading zeros.
        minutes, whole_seconds, milliseconds = (int(part or 0) for part in elapsed.groups())
        compute += 60 * minutes + whole_seconds + milliseconds / 1000
        file_to_file += seconds
    return Timing(compute, float(read_band(totals).max()), file_to_file)


def time_whitebox_workflows(dem: Path) -> Timing:
    """Its three rasters are compressed, as they are by default. Python's start is left out."""
    peer = import_module("whitebox_workflows").WbEnvironment()
    storage, routing = peer.hydrology.depressions_storage, peer.hydrology.flow_routing
    start = time.perf_counter()
    heights = peer.read_raster(str(dem), file_mode="m")  # into memory
    read = time.perf_counter()
    filled = storage.fill_depressions(dem=heights, flat_increment=None, flat_resolution="natural")  # its quickest
    pointer = routing.d8_pointer(dem=filled)
    totals = routing.d8_flow_accum(input=pointer, out_type="cells", input_is_pointer=True)
    computed = time.perf_counter()
    for name, raster in {"filled": filled, "pointer": pointer, "totals": totals}.items():
        peer.write_raster(raster, str(dem.with_name(f"workflows_{name}.tif")))
    return Timing(
        computed - read, file_to_file=time.perf_counter() - start, largest_accumulation=float(np.max(totals.to_numpy()))
    )


WITH_FILES = {"WhiteboxTools": time_whitebox, "whitebox-workflows": time_whitebox_workflows}


def time_in_memory(name: str, dem: Path) -> Timing:
    heights = read_band(dem)
    IN_MEMORY[name](heights[:64, :64].copy())()  # so that Numba has compiled
    work = IN_MEMORY[name](heights)
    start = time.perf_counter()
    totals = work()
    seconds = time.perf_counter() - start
    return Timing(seconds, float(np.max(totals)))


def time_in_own_process(name: str, dem: Path) -> Timing:
    """No peer then leaves memory or waiting threads to the next."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(WITH_FILES.get(name, partial(time_in_memory, name)), dem).result()


def best_of(repeats: int, measure: Callable[[], Timing]) -> Timing:
    return min((measure() for _ in range(repeats)), key=lambda timing: timing.file_to_file or timing.compute)


def print_table(timings: dict[str, Timing]) -> None:
    ours = timings["Thalweg"]
    print(f"{'':20}{'compute, s':>12}{'ratio':>8}{'file to file, s':>17}{'ratio':>8}{'largest accumulation':>22}")
    for name, timing in timings.items():
        files = ""
        if timing.file_to_file and ours.file_to_file:
            files = f"{timing.file_to_file:17.3f}{timing.file_to_file / ours.file_to_file:8.2f}"
        ratio = timing.compute / ours.compute
        print(f"{name:20}{timing.compute:12.3f}{ratio:8.1f}{files:25}{timing.largest_accumulation:22,.0f}")
    print(f"Thalweg on {ours.detail}")


def main() -> int:
    names = [*WITH_FILES, *IN_MEMORY]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terrain", type=Path, help="a .npy array, or any raster that GDAL reads")
    parser.add_argument("--thalweg", type=Path, default=Path(__file__).parents[2] / "build/openmp/bin/thalweg")
    parser.add_argument("--peers", nargs="*", choices=names, default=names)
    parser.add_argument("--repeats", type=int, default=1, help="keep each program's best of this many runs")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        dem = Path(folder, "dem.tif")
        write_dem(dem, read_band(arguments.terrain))
        ours = {"Thalweg": [], "Thalweg, 3 rasters": ["--only", "filled,directions,accumulation"]}
        timings = {
            name: best_of(arguments.repeats, partial(time_thalweg, arguments.thalweg, dem, *flags))
            for name, flags in ours.items()
        }
        for name in arguments.peers:
            try:
                timings[name] = best_of(arguments.repeats, partial(time_in_own_process, name, dem))
            except (ImportError, OSError, RuntimeError, subprocess.CalledProcessError) as error:
                print(f"{name} did not run: {error}", file=sys.stderr)
    print_table(timings)
    return 0 if set(arguments.peers) <= set(timings) else 1


if __name__ == "__main__":
    sys.exit(main())
