"""Each peer's way from heights in memory to filled heights, D8 directions and accumulation in cells.

A function prepares its peer's input and returns the work to be timed, which gives the accumulation.
Imports are inside, so that a peer that is not installed costs only its own row.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Heights = NDArray[np.float32]
Work = Callable[[], Any]

NODATA = -9999.0


def write_dem(path: Path, heights: Heights) -> None:
    """Uncompressed, with square cells, so that every program reads it and solves the same problem."""
    rasterio = import_module("rasterio")
    rows, columns = heights.shape
    place = {"crs": "EPSG:32616", "transform": rasterio.Affine(30, 0, 400000, 0, -30, 4000000)}
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, dtype="float32", nodata=NODATA, **place) as file:
        file.write(heights, 1)


def thalweg(heights: Heights) -> Work:
    own = import_module("thalweg")
    return lambda: own.accumulate(own.route(own.fill(heights, nodata=NODATA), nodata=NODATA))


def richdem(heights: Heights) -> Work:
    peer = import_module("richdem")
    dem = peer.rdarray(heights.copy(), no_data=NODATA)
    dem.geotransform = [0, 1, 0, 0, 0, -1]

    def work() -> Any:
        peer.FillDepressions(dem, epsilon=True, in_place=True)  # the slight slope is its quickest way over flats
        return peer.FlowAccumulation(dem, method="D8")

    return work


def pyflwdir(heights: Heights) -> Work:
    peer = import_module("pyflwdir")
    return lambda: peer.from_dem(heights, nodata=NODATA, outlets="edge").upstream_area(unit="cell")


def pysheds(heights: Heights) -> Work:
    views = import_module("pysheds.sview")
    dem = views.Raster(heights.copy(), views.ViewFinder(shape=heights.shape, nodata=np.float32(NODATA)))
    grid = import_module("pysheds.grid").Grid(viewfinder=dem.viewfinder)
    return lambda: grid.accumulation(grid.flowdir(grid.resolve_flats(grid.fill_depressions(dem))))


def topotoolbox(heights: Heights) -> Work:
    peer = import_module("topotoolbox")
    dem = peer.GridObject()
    dem.z = np.where(heights == NODATA, np.float32("nan"), heights)
    dem.cellsize = 1.0
    return lambda: peer.FlowObject(dem).flow_accumulation().z


IN_MEMORY: dict[str, Callable[[Heights], Work]] = {
    "Thalweg from Python": thalweg,
    "RichDEM": richdem,
    "pyflwdir": pyflwdir,
    "pysheds": pysheds,
    "topotoolbox": topotoolbox,
}
