#!/usr/bin/env python3
"""Times a step of the standard landscape problem in Thalweg and its peers, in one run and on the same cores.

Barnes's programs take a side, a number of steps less one, an output file and a seed. Landlab is timed with n = 1,
where it is fastest. FastScape has n = 1 and G = 1, and with --agreement its results are compared with those of the
Python package.
"""

import argparse
import json
import os
import re
import subprocess
import time
from importlib import import_module
from typing import Any

import numpy as np

STEPS = 121


def output_of(*command: object, side: int) -> str:
    environment = {**os.environ, "THALWEG_SIDE": str(side)}
    return subprocess.check_output([str(part) for part in command], text=True, env=environment)


def thalweg_step(benchmark: str, case: str, side: int) -> float:
    report = json.loads(output_of(benchmark, f"--benchmark_filter=^{case}/", "--benchmark_format=json", side=side))
    return float(report["benchmarks"][0]["step_ms"]) / 1e3


def barnes_step(program: str, side: int) -> float:
    log = output_of(program, side, STEPS - 1, os.devnull, 1, side=side)
    return float(re.findall(r"Overall\s*=\s*(\d+) microseconds", log)[0]) / 1e6 / STEPS


def landlab_step(side: int, steps: int = 4) -> float:
    """The fastest of a few steps."""
    components = import_module("landlab.components")
    grid = import_module("landlab").RasterModelGrid((side, side))
    heights = grid.add_zeros("topographic__elevation", at="node")
    heights[grid.core_nodes] = np.random.default_rng(1).random(grid.core_nodes.size)
    router = components.FlowAccumulator(grid, flow_director="D8")
    eroder = components.FastscapeEroder(grid, K_sp=0.009608995471851454, m_sp=0.8, n_sp=1)

    def step() -> float:
        began = time.perf_counter()
        router.run_one_step()
        heights[grid.core_nodes] += 0.002 * 1000
        eroder.run_one_step(1000)
        return time.perf_counter() - began

    return min(step() for _ in range(steps))


def fastscape(heights: Any, cell: float, k: float, m: float, uplift: float, dt: float) -> Any:
    """The Fortran library, with G = 1, n = 1, one receiver a cell, and a fixed edge."""
    library = import_module("fastscapelib_fortran")
    side = len(heights)
    library.fastscape_init()
    library.fastscape_set_nx_ny(side, side)
    library.fastscape_setup()
    library.fastscape_set_xl_yl(cell * (side - 1), cell * (side - 1))
    library.fastscape_set_dt(dt)
    library.fastscape_set_bc(1111)
    library.fastscape_init_h(heights.ravel())
    library.fastscape_set_erosional_parameters(np.full(side**2, k), -1, m, 1, np.zeros(side**2), -1, 1, 1, -2)
    library.fastscape_set_u(np.pad(np.full((side - 2, side - 2), uplift), 1).ravel())
    return library


def fastscape_step(side: int) -> float:
    """The mean of as many steps as ours, since their cost changes as the lakes fill."""
    heights = np.pad(np.random.default_rng(1).random((side - 2, side - 2)), 1)
    library = fastscape(heights, 1, 0.009608995471851454, 0.8, 0.002, 1000)
    began = time.perf_counter()
    for _ in range(STEPS):
        library.fastscape_execute_step()
    seconds = time.perf_counter() - began
    library.fastscape_destroy()
    return seconds / STEPS


def show_agreement(side: int = 100) -> None:
    """From one rough dome, which has no lakes."""
    model_type = import_module("thalweg.landscape").Model
    along = np.sin(np.linspace(0, np.pi, side))
    dome = np.pad((500 * np.outer(along, along) + np.random.default_rng(1).random((side, side)) / 10)[1:-1, 1:-1], 1)
    for steps in (1, 100, 3000):
        ours = model_type(dome, k=1e-5, m=0.5, n=1, uplift=1e-3, dt=1e4, deposition=1, cell_size=200)
        ours.run(steps)
        library, theirs = fastscape(dome, 200, 1e-5, 0.5, 1e-3, 1e4), np.zeros(side**2)
        for _ in range(steps):
            library.fastscape_execute_step()
        library.fastscape_copy_h(theirs)
        library.fastscape_destroy()
        gaps = np.abs(ours.heights.ravel() - theirs)
        print(f"{steps} steps: mean heights {ours.heights.mean():.4f} and {theirs.mean():.4f} m;", end=" ")
        print(f"cells differ by {np.median(gaps):.2g} in the median and {gaps.max():.2g} at most")


def show(peer: str, theirs: float, ours: float) -> None:
    print(f"{peer}: {1e3 * theirs:.1f} ms a step; Thalweg {1e3 * ours:.1f} ms, {theirs / ours:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", help="the path of bench_landscape")
    parser.add_argument("--barnes", nargs="*", default=[], metavar="PROGRAM")
    parser.add_argument("--landlab", action="store_true")
    parser.add_argument("--fastscape", action="store_true")
    parser.add_argument("--agreement", action="store_true")
    parser.add_argument("--side", type=int, default=1000)
    given = parser.parse_args()
    for program in given.barnes:
        show(program, barnes_step(program, given.side), thalweg_step(given.benchmark, "standard", given.side))
    if given.landlab:
        show("Landlab, n = 1", landlab_step(given.side), thalweg_step(given.benchmark, "linear", given.side))
    if given.fastscape:
        show(
            "FastScape, G = 1", fastscape_step(given.side), thalweg_step(given.benchmark, "sediment/linear", given.side)
        )
    if given.agreement:
        show_agreement()


if __name__ == "__main__":
    main()
