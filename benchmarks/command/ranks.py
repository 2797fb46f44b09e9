#!/usr/bin/env python3
"""Weak scaling of `thalweg-mpi`, from `mpirun` to the last file, with one thread and one square of terrain a rank."""

import os
from concurrent.futures import ThreadPoolExecutor
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from runs import best_of, parser_for, write_mirrored

JOBS = {
    "route": [],
    "watershed": ["--at", "80000,3940000", "--snap", "100", "--stay-in-lakes"],
    "streams": ["--min-area", "10"],
    "layers": ["--min-area", "10"],
}


def main() -> None:
    parser = parser_for(__doc__, "thalweg-mpi")
    parser.add_argument("--ranks", type=int, default=16)
    parser.add_argument("--side", type=int, default=4096, help="of a rank's share")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    arguments = parser.parse_args()
    ranks, side = arguments.ranks, arguments.side
    across = max(factor for factor in range(1, isqrt(ranks) + 1) if ranks % factor == 0)
    os.environ["OMP_NUM_THREADS"] = "1"

    with TemporaryDirectory() as name, ThreadPoolExecutor(ranks) as pool:
        small = write_mirrored(arguments.terrain, Path(name, "small.bin"), side, side)
        large = write_mirrored(arguments.terrain, Path(name, "large.bin"), ranks // across * side, across * side)
        for job in arguments.jobs:
            line = (arguments.thalweg, job, *JOBS[job], "-o")
            single = (arguments.repeats, "mpirun", "-n", 1, "--bind-to", "none", *line)
            alone = best_of(*single, Path(name, "0"), small)
            # As many separate runs at once show what sharing the machine's memory and disk costs by itself.
            separate = [pool.submit(best_of, *single, Path(name, str(rank)), small) for rank in range(ranks)]
            slowest = max((each.result() for each in separate), key=lambda run: run.seconds)
            together = best_of(arguments.repeats, "mpirun", "-n", ranks, *line, Path(name, "all"), large)
            print(f"{job} on {ranks} ranks: {together}")
            print(f"  {alone.seconds / together.seconds:.0%} of one rank on an idle machine: {alone}")
            print(f"  {slowest.seconds / together.seconds:.0%} of {ranks} separate runs at once: {slowest}", flush=True)


if __name__ == "__main__":
    main()
