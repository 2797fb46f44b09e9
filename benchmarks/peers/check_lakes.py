#!/usr/bin/env python3
"""Compares the water that a runoff leaves in Thalweg's lakes with RichDEM's fill, spill and merge.

Needs rioxarray, richdem2 and thalweg.
"""

import argparse
from importlib import import_module
from pathlib import Path

import numpy as np
from check_spread import read

import thalweg


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dem", type=Path, help="with square cells, heights above 0, and no nodata")
    given = read(parser.parse_args().dem).values.astype(float)
    heights = np.pad(given + 1e-6 * np.random.default_rng(1).random(given.shape), 1)  # no ties, and a sea around it
    richdem = import_module("richdem")
    # RichDEM's water runs to the lowest neighbour, and not down the steepest slope. So it falls on the pits alone.
    lakes = thalweg.Lakes(heights)
    cells = np.bincount(lakes.catchments.ravel())[1:]
    for depth in (0.001, 0.01, 0.1, 1, 100):
        runoff = np.zeros_like(heights)
        runoff[*lakes.table["pit"][: len(cells)].T] = depth * cells
        dem, water = (richdem.rdarray(grid.copy(), no_data=-9999) for grid in (heights, runoff))
        dem.geotransform = water.geotransform = [0, 1, 0, 0, 0, -1]
        labels = richdem.get_new_depression_hierarchy_labels(heights.shape)
        tree, directions = richdem.get_depression_hierarchy(dem, labels)
        richdem.fill_spill_merge(dem, labels, directions, tree, water)
        ours = lakes.settle(depth)
        errors = np.abs(ours.depths - np.asarray(water))
        print(
            f"runoff {depth}: stored {ours.stored:.6g} and {np.asarray(water).sum():.6g};"
            f" {(errors < 1e-6).mean():.2%} of the depths agree to 1e-6, and all to {errors.max():.1e}"
        )


if __name__ == "__main__":
    main()
