#!/usr/bin/env python3
"""Times Thalweg's flow to several neighbours and its breaching beside whitebox-workflows and RichDEM, in one run.

Needs rasterio, richdem2, whitebox-workflows and thalweg.
"""

import argparse
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from peers import NODATA, Work, write_dem

import thalweg


def timed(work: Work, repeats: int = 1) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def in_whitebox(peer: Any, heights: Any) -> Any:
    with TemporaryDirectory() as folder:
        write_dem(Path(folder, "dem.tif"), heights)
        return peer.read_raster(f"{folder}/dem.tif", file_mode="m")


def time_spread(peer: Any, heights: Any) -> None:
    """The peers cross no flat, so they get a surface that RichDEM has tilted."""
    filled = thalweg.fill(heights)
    directions = thalweg.route(filled)
    richdem = import_module("richdem")
    tilted = richdem.rdarray(heights.copy(), no_data=NODATA)
    tilted.geotransform = [0, 1, 0, 0, 0, -1]
    richdem.FillDepressions(tilted, epsilon=True, in_place=True)
    dem, routing = in_whitebox(peer, np.asarray(tilted)), peer.hydrology.flow_routing

    def compare(rule: Any, whitebox: Work, *method: Any) -> None:
        own, _ = timed(lambda: thalweg.spread(filled, directions, rule=rule), 3)
        ratios = timed(whitebox)[0] / own, timed(lambda: richdem.FlowAccumulation(tilted, *method))[0] / own
        print(f"{rule}: {own:.3f} s; whitebox-workflows takes {ratios[0]:.1f} times that, and RichDEM {ratios[1]:.1f}")

    compare("freeman", lambda: routing.fd8_flow_accum(dem=dem, out_type="cells"), "Freeman", 1.1)
    compare("dinf", lambda: routing.dinf_flow_accum(input=dem, out_type="cells"), "Dinf")


def time_breach(peer: Any, heights: Any, reach: int) -> None:
    """Neither fills what it leaves. The reach is in cells."""
    dem, tool = in_whitebox(peer, heights), peer.hydrology.depressions_storage.breach_depressions_least_cost
    own, ours = timed(lambda: thalweg.breach(heights, reach), 3)
    seconds, result = timed(lambda: tool(dem=dem, max_dist=reach, fill_deps=False, minimize_dist=True))
    theirs = np.asarray(result.to_numpy(), np.float64)
    cuts = [(heights - surface).clip(0).sum(dtype=float) for surface in (ours, theirs)]
    left = [(thalweg.fill(surface) - surface).sum(dtype=float) for surface in (ours, theirs)]
    print(
        f"breach {reach}: {own:.3f} s; whitebox-workflows takes {seconds / own:.1f} times that. Ours cuts"
        f" {cuts[0] / cuts[1]:.2f} times its volume, and leaves {left[0] / left[1]:.2f} times as much to fill"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terrain", type=Path, help="a .npy file of float32 heights")
    parser.add_argument("--only", choices=("spread", "breach"))
    arguments = parser.parse_args()
    peer, heights = import_module("whitebox_workflows").WbEnvironment(), np.load(arguments.terrain)
    if arguments.only != "breach":
        time_spread(peer, heights)
    if arguments.only != "spread":
        for reach in (20, 100):
            time_breach(peer, heights, reach)


if __name__ == "__main__":
    main()
