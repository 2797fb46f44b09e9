"""Runs thalweg-mpi, and compares its results with thalweg's."""

import csv
import json
import os
import subprocess

import numpy as np
import pytest
from harness import Result, contents, load
from osgeo import ogr

RANKS = (1, 2, 3, 4, 7)


def start(ranks, *arguments, wrapper=(), **options):
    command = [os.environ["THALWEG_MPIRUN"], "-n", str(ranks), *wrapper, os.environ["THALWEG_MPI_COMMAND"]]
    return subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, text=True, check=False, timeout=300, **options
    )


def own_lines(text):
    return [line for line in text.splitlines() if line.startswith("thalweg:")]


def roughly(value, tolerance):
    """Equal to whatever has the same structure, with reals that agree to rounding."""
    if isinstance(value, dict):
        return {key: roughly(each, tolerance) for key, each in value.items()}
    if isinstance(value, list):
        return [roughly(each, tolerance) for each in value]
    return pytest.approx(value, rel=tolerance, abs=tolerance, nan_ok=True) if isinstance(value, float) else value


def rows_of(path):
    def value(word):
        try:
            return float(word)
        except ValueError:
            return word

    with open(path, encoding="utf-8-sig", newline="") as file:
        return [list(map(value, row)) for row in csv.reader(file)]


def shapes_of(path):
    package = ogr.Open(str(path))
    return {layer.GetName(): [[each.items(), str(each.GetGeometryRef())] for each in layer] for layer in package}


def compare(folder, ranks, job, source, *flags, rounded=()):
    """Each file is that of one process: byte for byte, but for the `rounded` ones and the reals of tables."""
    alone = Result(job, source, flags, folder / "alone")
    done = start(ranks, job, source, "-o", folder / "shared", "--json", *flags)
    assert done.returncode == 0, done.stderr
    assert own_lines(done.stderr) == own_lines(alone.warnings)
    assert sorted(os.listdir(folder / "shared")) == sorted(os.listdir(alone.folder))
    for expected in alone.folder.iterdir():
        found = folder / "shared" / expected.name
        if expected.suffix in (".csv", ".gpkg"):
            read = rows_of if expected.suffix == ".csv" else shapes_of
            assert read(found) == roughly(read(expected), 1e-6), found.name
        elif expected.suffix == ".tif" and expected.stem in rounded:
            values = load(expected)
            tolerance = 1e-12 if values.dtype == "float64" else 1e-6
            np.testing.assert_allclose(load(found), values, rtol=tolerance, err_msg=found.name)
        elif expected.suffix == ".tif" or not rounded:
            assert found.read_bytes() == expected.read_bytes(), found.name
    summary = json.loads(done.stdout)
    assert summary["ranks"] == ranks
    for key in alone.summary.keys() - {"seconds", "outputs", "ranks"}:
        assert summary[key] == roughly(alone.summary[key], 1e-11), key
    return summary


def refusal(folder, ranks, *arguments, **options):
    """The one message of a run that must fail and leave `folder` as it was."""
    before = contents(folder)
    done = start(ranks, *arguments, cwd=folder, **options)
    assert done.returncode in (1, 2), done.stderr
    assert done.stdout == ""
    assert contents(folder) == before
    (message,) = own_lines(done.stderr)
    return message
