"""Times xarray-spatial's fill, directions and accumulation under each rule on a GPU, with the data on the device.

Usage: gpu.py TERRAIN, a square grid of raw float32, as bench_flow takes it. Needs xarray-spatial and CuPy.
"""

import math
import sys
import time
from importlib import import_module
from typing import Any

import cupy
import numpy as np
import xarray


def timed(name: str, raster: Any, *, is_shown: bool) -> Any:
    stage = getattr(import_module(f"xrspatial.hydro.{name}"), name)
    start = time.perf_counter()
    result = stage(raster)
    cupy.cuda.Device().synchronize()
    if is_shown:
        print(f"{name:24}{1e3 * (time.perf_counter() - start):10.1f} ms", flush=True)
    return result


def main(path: str) -> None:
    cells = np.fromfile(path, np.float32)
    heights = cells.reshape(math.isqrt(cells.size), -1)
    for grid in (heights[:256, :256], heights):  # the small one compiles the kernels
        raster = xarray.DataArray(cupy.asarray(grid), dims=("y", "x"), attrs={"res": (30, 30)})
        filled = timed("fill_d8", raster, is_shown=grid is heights)
        for rule in ("d8", "mfd", "dinf"):
            directions = timed(f"flow_direction_{rule}", filled, is_shown=grid is heights)
            totals = timed(f"flow_accumulation_{rule}", directions, is_shown=grid is heights)
            if grid is heights:
                print(f"largest accumulation {float(cupy.nanmax(totals.data)):,.0f}")


if __name__ == "__main__":
    main(sys.argv[1])
