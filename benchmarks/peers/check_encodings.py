#!/usr/bin/env python3
"""Gives the directions of `thalweg route --encoding` to other programs, and compares their accumulation with ours.

Each program gets directions.tif as it was written, and every cell with data is compared. Needs rasterio, pyflwdir,
whitebox_tools on the PATH, and grass with its add-on r.accumulate (`g.extension r.accumulate`).
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

rasterio = import_module("rasterio")

Totals = NDArray[np.float64]


def read_totals(path: Path) -> Totals:
    """With 0 on nodata."""
    with rasterio.open(path) as file:
        return np.asarray(file.read(1, masked=True).astype(np.float64).filled(0))


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr.strip()}")


def whitebox(directions: Path, *flags: str) -> Totals:
    totals = directions.with_name("whitebox.tif")
    files = f"--input={directions}", f"--output={totals}"
    run("whitebox_tools", "-r=D8FlowAccumulation", *files, "--pntr", "--out_type=cells", *flags)
    return read_totals(totals)


def grass(directions: Path) -> Totals:
    """r.accumulate gives no value to a cell of code 0, where a path ends. Those are NaN."""
    totals = directions.with_name("grass.tif")
    steps = """
        r.in.gdal -o input="$1" output=directions
        g.region raster=directions
        r.accumulate direction=directions format=45degree accumulation=totals
        r.out.gdal -c input=totals output="$2" type=Float64 nodata=-1
    """
    run("grass", "--tmp-location", "XY", "--exec", "sh", "-ec", steps, "sh", directions, totals)
    found = read_totals(totals)
    return np.where((found == 0) & (read_totals(directions) == 0), np.nan, found)


def pyflwdir(directions: Path, kind: str) -> Totals:
    """It takes an array, and has a nodata code of its own for each kind."""
    with rasterio.open(directions) as file:
        codes = file.read(1, masked=True).filled({"d8": 247, "ldd": 255}[kind])
    return np.asarray(import_module("pyflwdir").from_array(codes, ftype=kind).upstream_area(unit="cell"), np.float64)


CHECKS: list[tuple[str, str, Callable[[Path], Totals]]] = [
    ("WhiteboxTools", "whitebox", whitebox),
    ("WhiteboxTools", "esri", lambda directions: whitebox(directions, "--esri_pntr")),
    ("GRASS", "grass", grass),
    ("pyflwdir", "esri", partial(pyflwdir, kind="d8")),
    ("pyflwdir", "ldd", partial(pyflwdir, kind="ldd")),
]


def agrees(route: list[str], dem: Path, program: str, encoding: str, accumulate: Callable[[Path], Totals]) -> bool:
    title = f"{dem.name:24}{program:15}{encoding:10}"
    with tempfile.TemporaryDirectory() as folder:
        try:
            run(*route, dem, "--encoding", encoding, "-o", folder)
            ours = read_totals(Path(folder, "accumulation.tif"))
            theirs = accumulate(Path(folder, "directions.tif"))
        except (ImportError, OSError, RuntimeError, ValueError) as error:
            print(f"{title}did not run: {error}")
            return False
    compared = (ours > 0) & ~np.isnan(theirs)
    differing = np.argwhere(compared & (ours != theirs))
    left_out = np.count_nonzero((ours > 0) & ~compared)
    ends = f"; {left_out:,} ends of paths got no value" if left_out else ""
    first = f", the first at row {differing[0][0]}, column {differing[0][1]}" if len(differing) else ""
    print(f"{title}{len(differing):,} of {np.count_nonzero(compared):,} cells differ{first}{ends}")
    return len(differing) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dems", nargs="+", type=Path, help="any rasters that thalweg reads")
    parser.add_argument("--thalweg", type=Path, default=Path(__file__).parents[2] / "build/openmp/bin/thalweg")
    parser.add_argument("--crs", help="for DEMs that have none, as WhiteboxTools reads no GeoTIFF without one")
    arguments = parser.parse_args()
    route = [str(arguments.thalweg), "route", *(["--crs", arguments.crs] if arguments.crs else [])]
    outcomes = [agrees(route, dem, *check) for dem in arguments.dems for check in CHECKS]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
