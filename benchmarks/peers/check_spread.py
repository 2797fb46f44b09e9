#!/usr/bin/env python3
"""Compares Thalweg's flow to several neighbours with RichDEM's and Landlab's, and with TauDEM's published results.

Needs rioxarray, richdem2, landlab and thalweg.
"""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import thalweg


def read(path: Path) -> Any:
    return import_module("rioxarray").open_rasterio(path, masked=True).squeeze(drop=True)


def report(name: str, errors: Any) -> None:
    known = np.asarray(errors)[np.isfinite(np.asarray(errors))]
    median, most = np.percentile(np.abs(known), [50, 99])
    print(f"{name:34}{known.size:9,} cells, median {median:.1e}, 99% {most:.1e}")


def check_programs(dem: Path) -> None:
    """The peers cross no flat and pass nothing on from the edge, so flats are tilted and the edge is lowered."""
    filled = thalweg.fill(read(dem).values.astype(float))
    noise = np.random.default_rng(1).random(filled.shape)  # the peers break ties in other orders
    surface = np.pad(filled + 1e-4 * thalweg.length_to_outlet(thalweg.route(filled)) + 1e-5 * noise, 1)
    directions = thalweg.route(surface)

    def compare(name: str, theirs: Any, **rule: Any) -> None:
        report(name, (thalweg.spread(surface, directions, **rule) / np.asarray(theirs))[1:-1, 1:-1] - 1)

    richdem = import_module("richdem")
    array = richdem.rdarray(surface, no_data=-9999)
    array.geotransform = [0, 1, 0, 0, 0, -1]
    compare("RichDEM, Freeman", richdem.FlowAccumulation(array, "Freeman", 1.1), rule="freeman")
    compare("RichDEM, Quinn", richdem.FlowAccumulation(array, "Quinn"), rule="quinn")
    compare("RichDEM, D-infinity", richdem.FlowAccumulation(array, "Dinf"), rule="dinf")

    for director, keywords, rule in (("MFD", {"diagonals": True}, {"exponent": 1}), ("DINF", {}, {"rule": "dinf"})):
        grid = import_module("landlab").RasterModelGrid(surface.shape)
        grid.add_field("topographic__elevation", surface.ravel(), at="node")
        import_module("landlab.components").FlowAccumulator(grid, flow_director=director, **keywords).run_one_step()
        compare(f"Landlab, {director}", grid.at_node["drainage_area"].reshape(surface.shape).clip(1), **rule)


def check_taudem(stem: Path) -> None:
    """It crosses flats by another way, so only cells with none upstream are compared. Its area is per width."""
    filled, angles, widths = (read(Path(f"{stem}{ending}.tif")) for ending in ("fel", "ang", "sca"))
    directions = thalweg.route(filled)
    is_flat = thalweg.receivers(filled) == thalweg.no_flow
    turn = (thalweg.flow_angle(filled, directions) - angles + np.pi) % (2 * np.pi) - np.pi
    report("TauDEM, angle in radians", turn.where(~is_flat))
    ours = thalweg.spread(filled, directions, rule="dinf") * widths.min("x")
    report("TauDEM, area", (ours / widths - 1).where(thalweg.spread(filled, directions, is_flat, rule="dinf") == 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dem", type=Path, help="with square cells, heights above 0, and no nodata")
    parser.add_argument("taudem", type=Path, help="what comes before fel.tif, ang.tif and sca.tif")
    arguments = parser.parse_args()
    check_programs(arguments.dem)
    check_taudem(arguments.taudem)


if __name__ == "__main__":
    main()
