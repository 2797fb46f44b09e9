"""Makes rasters, runs the command on them and reads its results."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from osgeo import gdal, gdal_array, osr

gdal.UseExceptions()

COMMAND = os.environ["THALWEG_COMMAND"]
SAMPLE = Path(__file__).parents[2] / "examples/data/jacksboro.tif"
UTM = (500000, 30, 0, 4000000, 0, -30)
RASTERS = ("filled", "directions", "accumulation", "area")
ESRI_STEPS = {1: (0, 1), 2: (1, 1), 4: (1, 0), 8: (1, -1), 16: (0, -1), 32: (-1, -1), 64: (-1, 0), 128: (-1, 1)}
# Put before a command line. A child's peak of memory begins as its parent's, so this small process stands between.
PRINTING_PEAK = (
    sys.executable,
    "-c",
    "import os, resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "os.write(1, b'peak %d.' % resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)",
)


def with_empty(folder, then="true"):
    """Put before a command line, which alone sees `folder` as new and empty. Skips the test where that is forbidden."""
    prefix = ["unshare", "--mount", "sh", "-c", f'mount -t tmpfs none "$0" && {then} && exec "$@"', str(folder)]
    if subprocess.run([*prefix, "true"], check=False).returncode != 0:
        pytest.skip("this process may not have mounts of its own")
    return prefix


def peak_bytes(output):
    return 1024 * max(map(int, re.findall(r"peak (\d+)\.", output)))


def grid(text, dtype="float32"):
    """Rows are separated by "/", north first."""
    return np.array([row.split() for row in text.split("/")], dtype=float).astype(dtype)


def rough_terrain(rows=23, columns=31):
    """Whole numbers, so it is full of ties, flats and pits."""
    return np.random.default_rng(7).integers(1, 12, (rows, columns)).astype("float32")


def valley():
    """All 35 cells drain to row 2, column 6."""
    rows, columns = np.indices((5, 7))
    return (100 * abs(rows - 2) + 7 - columns).astype("float32")


def save(path, values, transform=UTM, crs="EPSG:32616", nodata=None, options=(), edit=None):
    """Writes a GeoTIFF. `edit` is given the open dataset."""
    bands = values.reshape((-1, *values.shape[-2:]))
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype)
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), *values.shape[:-3:-1], len(bands), kind, list(options))
    if transform:
        dataset.SetGeoTransform(transform)
    if crs:
        reference = osr.SpatialReference()
        reference.SetFromUserInput(crs)
        dataset.SetSpatialRef(reference)
    if nodata is not None:
        dataset.GetRasterBand(1).SetNoDataValue(nodata)
    if edit:
        edit(dataset)
    for number, band in enumerate(bands, 1):
        dataset.GetRasterBand(number).WriteArray(np.ascontiguousarray(band))
    return path


def save_netcdf(path, values, y, x, *, names=("lat", "lon"), units=("degrees_north", "degrees_east"), **more):
    """Writes a variable "z" with `attributes`, on axes of `axis_type`, and with a grid `mapping`."""
    with netCDF4.Dataset(path, "w", format=more.get("format", "NETCDF3_CLASSIC")) as file:
        for name, coordinates, unit in zip(names, (y, x), units, strict=True):
            file.createDimension(name, len(coordinates))
            axis = file.createVariable(name, more.get("axis_type", "f8"), (name,))
            axis[:] = coordinates
            axis.setncatts({"units": unit} if unit else {})
        if "mapping" in more:
            file.createVariable("crs", "i4").setncatts(more["mapping"])
        variable = file.createVariable("z", values.dtype, names, fill_value=more.get("fill"))
        variable[:] = values
        variable.setncatts(more.get("attributes", {}) | ({"grid_mapping": "crs"} if "mapping" in more else {}))
    return path


def load(path):
    return gdal.Open(str(path)).ReadAsArray()


def start(*arguments, **options):
    options.setdefault("timeout", 120)
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


class Result:
    """A run that must succeed."""

    def __init__(self, subcommand, source, flags, folder, **options):
        self.folder = folder or Path(f"{source}.out")
        done = start(subcommand, source, "-o", self.folder, "--json", *flags, **options)
        assert done.returncode == 0, done.stderr
        self.summary = json.loads(done.stdout)
        self.warnings = done.stderr

    def path(self, name):
        return self.folder / f"{name}.tif"

    def __getitem__(self, name):
        return load(self.path(name))

    def info(self, name):
        return gdal.Info(str(self.path(name)), format="json")

    def band(self, name):
        return self.info(name)["bands"][0]


def route(dem, *flags, folder=None, **options):
    return Result("route", dem, flags, folder, **options)


def accumulate(directions, *flags, folder=None):
    return Result("accumulate", directions, flags, folder)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refusal(folder, *arguments, **options):
    """The one message of a run that must fail and leave `folder` as it was."""
    before = contents(folder)
    done = start(*arguments, cwd=folder, **options)
    assert done.returncode in (1, 2), done.stderr
    assert done.stdout == ""
    # Recent versions of libtiff print a failed write themselves.
    assert len([line for line in done.stderr.splitlines() if not line.startswith("_tiff")]) == 1, done.stderr
    assert contents(folder) == before
    return done.stderr


def receivers_of(codes):
    """The flat index that each cell of ESRI codes flows to: its own if it has no flow."""
    rows, columns = np.indices(codes.shape)
    for code, (south, east) in ESRI_STEPS.items():
        rows[codes == code] += south
        columns[codes == code] += east
    return np.ravel_multi_index((rows, columns), codes.shape).ravel()


def walked_totals(codes, weights):
    """Accumulation by walking every cell's weight down its path."""
    receivers = receivers_of(codes)
    totals = np.zeros(codes.size)
    for cell, weight in enumerate(np.broadcast_to(weights, codes.shape).ravel()):
        totals[cell] += weight
        while receivers[cell] != cell:
            cell = receivers[cell]
            totals[cell] += weight
    return totals.reshape(codes.shape)
