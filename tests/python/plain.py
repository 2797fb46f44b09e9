"""The rules as plain loops, and terrain to try them on."""

import heapq
import math

import numpy as np

import thalweg

STEPS = [(0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1)]


def terrain(seed=1, shape=(37, 53), dtype=np.float64):
    """Whole heights from 1 to 100, so every type holds them. It has lakes and ties."""
    rows, columns = np.indices(shape)
    hills = 35 + 15 * np.sin(rows / 4) * np.cos(columns / 5) + 20 * rows / shape[0]
    return (hills + np.random.default_rng(seed).integers(0, 9, shape)).round().astype(dtype)


def holes(shape=(37, 53)):
    missing = np.zeros(shape, bool)
    missing[5:9, 11:14] = missing[20, 30] = missing[-3:, :4] = True
    return missing


def neighbours(cell, shape):
    for direction, (down, across) in enumerate(STEPS):
        if 0 <= cell[0] + down < shape[0] and 0 <= cell[1] + across < shape[1]:
            yield direction, (cell[0] + down, cell[1] + across)


def fill(heights):
    """NaN is nodata."""
    filled, done, queue = heights.copy(), np.isnan(heights), []
    for cell in np.ndindex(heights.shape):
        if not np.isnan(heights[cell]) and sum(not np.isnan(heights[n]) for _, n in neighbours(cell, done.shape)) < 8:
            done[cell] = True
            heapq.heappush(queue, (heights[cell], cell))
    while queue:
        level, cell = heapq.heappop(queue)
        for _, other in neighbours(cell, done.shape):
            if not done[other]:
                done[other], filled[other] = True, max(level, heights[other])
                heapq.heappush(queue, (filled[other], other))
    return filled


def length(direction, dx, dy):
    return math.hypot(STEPS[direction][0] * dy, STEPS[direction][1] * dx)


def receivers(heights, dx=1.0, dy=1.0):
    directions = np.where(np.isnan(heights), -2, -1).astype(np.int8)
    for cell in np.ndindex(heights.shape):
        steepest = 0
        for direction, other in neighbours(cell, heights.shape):
            if (slope := (heights[cell] - heights[other]) / length(direction, dx, dy)) > steepest:
                steepest, directions[cell] = slope, direction
    return directions


def path(directions, cell):
    cells = [] if directions[cell] == -2 else [cell]
    while directions[cell] >= 0:
        cell = (cell[0] + STEPS[directions[cell]][0], cell[1] + STEPS[directions[cell]][1])
        cells.append(cell)
    return cells


def paths(directions):
    return {cell: path(directions, cell) for cell in np.ndindex(directions.shape) if directions[cell] != -2}


def accumulate(directions, weights=1):
    weights = np.broadcast_to(weights, directions.shape)
    totals = np.zeros(directions.shape)
    for cell, cells in paths(directions).items():
        for below in cells:
            totals[below] += weights[cell]
    return totals


def everything(heights, points, **options):
    """Each result that the package makes from one DEM."""
    filled = thalweg.fill(heights, **options)
    directions = thalweg.route(filled, **options)
    cells = thalweg.accumulate(directions, **options)
    streams = thalweg.streams(cells, 12)
    areas, slopes = thalweg.drainage_area(directions, **options), thalweg.slope(filled, **options)
    lakes = thalweg.Lakes(heights, **options)
    sinks = lakes.deep_pits(1)
    return {
        "breached": thalweg.breach(heights, 100, **options),
        "burned": thalweg.burn(heights, [points], **options),
        "lakes": lakes.labels,
        "water": lakes.settle(0.1).depths,
        "to_sinks": thalweg.route(thalweg.fill(heights, sinks=sinks, **options), sinks=sinks, **options),
        "filled": filled,
        "receivers": thalweg.receivers(heights, **options),
        "directions": directions,
        "decoded": thalweg.decode(thalweg.encode(directions, "grass"), "grass"),
        "cells": cells,
        "sums": thalweg.accumulate(directions, slopes),
        "spread": thalweg.spread(filled, directions, slopes, **options),
        "angles": thalweg.flow_angle(filled, directions, **options),
        "with_losses": thalweg.Network(directions).accumulate(cells, kept=0.5),
        "streams": streams,
        "basins": thalweg.basins(directions),
        "watersheds": thalweg.watersheds(directions, thalweg.snap_to_largest(cells, points, 2, **options)),
        "on_streams": thalweg.watersheds(directions, thalweg.snap_to_stream(streams, points, 3, **options)),
        "links": thalweg.links(directions, streams),
        "strahler": thalweg.strahler_order(directions, streams),
        "shreve": thalweg.shreve_order(directions, streams),
        "lengths": thalweg.length_to_outlet(directions, **options),
        "longest": thalweg.longest_path(directions, **options),
        "hand": thalweg.height_above_stream(directions, streams, filled, **options),
        "areas": areas,
        "slopes": slopes,
        "wetness": thalweg.wetness_index(areas, slopes, **options),
        "near": thalweg.watersheds(directions, thalweg.snap_gauges(cells, points, 100, [12] * len(points), **options)),
        "chi": thalweg.chi(directions, areas, **options),
        "ksn": thalweg.ksn(
            directions, thalweg.smooth_profiles(directions, streams, filled, **options), areas, **options
        ),
        "most": thalweg.combine_downstream(directions, cells, np.maximum),
        "carried": thalweg.carry_upstream(directions, slopes, np.add),
    }


def assert_same(results, wanted, as_numpy=np.asarray):
    """Whole numbers are equal, and the others agree to rounding."""
    for name, values in wanted.items():
        np.testing.assert_allclose(as_numpy(results[name]), np.asarray(values), rtol=1e-12, atol=1e-9, err_msg=name)
