#!/usr/bin/env python3
"""Sets `thalweg route --memory` beside the same grid in one piece, and checks that the files are the same.

A billion cells need 15 GB of memory for the one piece, and 35 GB of disk under TMPDIR.
"""

import filecmp
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from runs import best_of, parser_for, write_mirrored


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--side", type=int, default=31_623)
    parser.add_argument("--memory", type=float, nargs="+", default=[2], metavar="GIB")
    arguments = parser.parse_args()

    with TemporaryDirectory() as name:
        folder = Path(name)
        dem = write_mirrored(arguments.terrain, folder / "dem.bin", arguments.side, arguments.side)
        line = (arguments.repeats, arguments.thalweg, "route", dem, "-o")
        whole = best_of(*line, folder / "whole")
        print(f"Parts: {whole.parts}, {whole.peak_bytes / 2**30:.2f} GiB, {whole}")
        for cap in arguments.memory:
            cut = best_of(*line, folder / "cut", "--memory", cap)
            ratio = cut.seconds / whole.seconds
            print(f"Parts: {cut.parts}, {cut.peak_bytes / 2**30:.2f} of {cap} GiB, {ratio:.2f} times as long, {cut}")
            if not all(filecmp.cmp(path, folder / "cut" / path.name, False) for path in folder.glob("whole/*")):
                print("The files differ", file=sys.stderr)
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
