#!/usr/bin/env python3
"""Sets the reading of a VRT mosaic beside that of one GeoTIFF with the same blocks. Needs GDAL's programs."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from runs import parser_for, run, write_mirrored

SIDE = 4096
LAYOUTS = [
    "TILED=YES COMPRESS=DEFLATE",
    "TILED=YES COMPRESS=DEFLATE PREDICTOR=3 BLOCKXSIZE=512 BLOCKYSIZE=512",
    "COMPRESS=LZW",
    "COMPRESS=NONE",
]


def write_window(dem: Path, path: Path, layout: str, *window: int) -> Path:
    options = [word for option in layout.split() for word in ("-co", option)]
    line = ["gdal_translate", "-q", "-a_nodata", "-9999", "-srcwin", *map(str, window), *options, str(dem), str(path)]
    subprocess.run(line, check=True)
    return path


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--across", type=int, default=4, help="tiles a side")
    arguments = parser.parse_args()
    side = SIDE // arguments.across
    corners = [(left, top) for top in range(0, SIDE, side) for left in range(0, SIDE, side)]

    with TemporaryDirectory() as name:
        folder = Path(name)
        dem = write_mirrored(arguments.terrain, folder / "dem.bin", SIDE, SIDE)
        for layout in LAYOUTS:
            tiles = [write_window(dem, folder / f"{at[0]}_{at[1]}.tif", layout, *at, side, side) for at in corners]
            subprocess.run(["gdalbuildvrt", "-q", "-overwrite", folder / "all.vrt", *tiles], check=True)
            line = (arguments.thalweg, "route", "--only", "filled", "-o", folder / "out")
            one, mosaic = (
                min(run(*line, source).stages["read"] for _ in range(arguments.repeats))
                for source in (write_window(dem, folder / "one.tif", layout, 0, 0, SIDE, SIDE), folder / "all.vrt")
            )
            print(f"{layout}: one file {one:.3f} s, the mosaic {mosaic / one:.2f} times that")


if __name__ == "__main__":
    main()
