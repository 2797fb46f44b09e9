#!/usr/bin/env python3
"""Sets `thalweg layers`, and `thalweg watershed` with many gauges, beside `thalweg route`, from file to file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from runs import NORTH_WEST, best_of, parser_for, write_mirrored

SIDE = 4096


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--gauges", type=int, default=100_000, help="at random places")
    arguments = parser.parse_args()

    with TemporaryDirectory() as folder:
        dem, table = write_mirrored(arguments.terrain, Path(folder, "dem.bin"), SIDE, SIDE), Path(folder, "gauges.csv")
        places = NORTH_WEST + np.random.default_rng(1).random((arguments.gauges, 2)) * (30 * SIDE, -30 * SIDE)
        np.savetxt(table, places, delimiter=",", header="x,y", comments="")
        jobs = {"route": [], "layers": ["--min-area", "1"], "watershed": ["--gauges", str(table)]}
        runs = {
            job: best_of(arguments.repeats, arguments.thalweg, job, *flags, dem, "-o", folder)
            for job, flags in jobs.items()
        }
    for job, run in runs.items():
        ratio = run.seconds / runs["route"].seconds
        print(f"{job:10}{ratio:5.2f} times route, {run.peak_bytes / SIDE**2:5.1f} bytes a cell, {run}")


if __name__ == "__main__":
    main()
