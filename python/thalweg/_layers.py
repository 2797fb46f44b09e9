"""What is derived from directions."""

from operator import index
from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from ._call import Call
from ._ground import metres_in_heights
from ._libraries import Array, is_on_gpu
from ._options import Options

OPERATIONS = (np.add, np.multiply, np.minimum, np.maximum)


def basins(directions: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Numbers the cells where paths end from 1, row by row, and gives each cell the number of its path's end."""
    call = Call("directions", directions, options)
    along, labels = call.directions(), call.output(out, *call.count_types())
    call.run("basins", along, labels)
    return call.result(labels, "basins", 0)


def watersheds(directions: Array, points: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Gives each cell i + 1, where `points[i]` is the first point on its path, or 0 if there is none.

    A point is a cell's pair of indices. Its whole watershed is its own cells and those of the points upstream.
    """
    call = Call("directions", directions, options)
    along, labels = call.directions(), call.output(out, np.int32)
    call.run("watersheds", along, call.points(points), labels)
    return call.result(labels, "watersheds", 0)


def snap(call: Call, kernel: str, grid: Array, points: Array, radius: int) -> Any:
    call.measure()
    cells = call.points(points)
    call.run(kernel, grid, cells, min(index(radius), 2**31 - 1))
    return as_given(call, cells, points)


def as_given(call: Call, cells: Array, points: Array) -> Any:
    if call.labels:
        call.labels.turn_cells(cells, to_stored=True)
    return cells[0] if len(cells) == 1 and np.ndim(points) == 1 else cells


def totals_of(call: Call) -> Array:
    grid = call.first
    missing = grid.missing()
    if grid.dtype.kind in "iu" and (grid.scale, grid.offset) == (1, 0):
        if missing is None or not grid.values[missing].any():
            return grid.as_type(grid.dtype.newbyteorder("="))
    return grid.numbers(missing, np.float64, np.float32)


def snap_to_largest(totals: Array, points: Array, radius: int, **options: Unpack[Options]) -> Any:
    """Each point, moved to the largest total at most `radius` rows and columns away; among equals, the nearest."""
    call = Call("totals", totals, options)
    return snap(call, "snap_to_largest", totals_of(call), points, radius)


def snap_to_stream(streams: Array, points: Array, radius: int, **options: Unpack[Options]) -> Any:
    """Each point, moved to the nearest stream cell at most `radius` rows and columns away. With none, it stays."""
    call = Call("streams", streams, options)
    return snap(call, "snap_to_stream", call.first.marks(call.real), points, radius)


def snap_gauges(
    areas: Array,
    points: Array,
    distance: float,
    reported: Array = None,
    least_area: float = 0,
    **options: Unpack[Options],
) -> Any:
    """Each point, moved at most `distance` on the ground to the cell that best matches its `reported` area.

    A point whose reported area is NaN or 0 goes to the nearest cell of `least_area`, or without that to the largest.
    """
    call = Call("areas", areas, options)
    call.measure()
    cells = call.points(points)
    gauges = call.library.empty((len(cells), 3), np.float64)
    gauges[:, :2], gauges[:, 2] = cells, 0
    gauges[:, :2] += 0.5
    if reported is not None:
        wanted = reported if is_on_gpu(reported) else call.library.from_host(np.array(reported, np.float64, ndmin=1))
        if tuple(wanted.shape) != (len(cells),):
            raise ValueError(f"there are {len(cells)} points, but reported has the shape {tuple(wanted.shape)}")
        gauges[:, 2] = wanted
    call.run("snap_gauges", totals_of(call), gauges, 2**31 - 1, float(distance), float(least_area), cells)
    return as_given(call, cells, points)


def streams(totals: Array, least: float, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """True where the total, in cells, area or any weight, is at least `least`, which must be above 0."""
    call = Call("totals", totals, options)
    values, marks = totals_of(call), call.output(out, np.bool_, np.uint8)
    call.run("streams", values, float(least), marks)
    return call.result(marks, "streams")


def on_streams(call: Call, kernel: str, streams: Array, out: Array, *dtypes: DTypeLike) -> Any:
    along, marks, results = call.directions(), call.mask("streams", streams), call.output(out, *dtypes)
    call.run(kernel, along, marks, results)
    return call.result(results, kernel, 0)


def links(directions: Array, streams: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Numbers from 1 the stretches from a source or a confluence to the cell before the next. Other cells get 0."""
    call = Call("directions", directions, options)
    return on_streams(call, "links", streams, out, *call.count_types())


def strahler_order(directions: Array, streams: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """1 at a source, and elsewhere the highest order that flows in, plus 1 if several have it. 0 off the streams."""
    return on_streams(Call("directions", directions, options), "strahler_order", streams, out, np.int8)


def shreve_order(directions: Array, streams: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """The number of sources that drain through each stream cell. 0 off the streams."""
    call = Call("directions", directions, options)
    return on_streams(call, "shreve_order", streams, out, *call.count_types())


def measure_paths(kernel: str, directions: Array, out: Array, options: Options, nodata: float, unit: str) -> Any:
    call = Call("directions", directions, options)
    along, results = call.directions(), call.output(out, np.float64)
    attrs = {"units": unit} if call.measure() else {}
    call.run(kernel, along, results)
    return call.result(results, kernel, nodata, attrs)


def length_to_outlet(directions: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """The length of each cell's path, from centre to centre, in the unit of the cell sizes. NaN on nodata."""
    return measure_paths("length_to_outlet", directions, out, options, np.nan, "m")


def longest_path(directions: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """The length of the longest path that leads to each cell: 0 on a divide, and NaN on nodata."""
    return measure_paths("longest_path", directions, out, options, np.nan, "m")


def drainage_area(directions: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """The area that drains through each cell, itself included, in the square of the cell sizes' unit. 0 on nodata."""
    return measure_paths("drainage_area", directions, out, options, 0, "m2")


def real_type(call: Call, heights: Array) -> DTypeLike:
    return np.float32 if call.library.dtype(heights) == np.float32 else np.float64


def height_above_stream(
    directions: Array, streams: Array, heights: Array, *, out: Array = None, **options: Unpack[Options]
) -> Any:
    """HAND: each cell's height over the first stream cell on its path, in the heights' unit; NaN if there is none.

    It is never negative if `heights` is the filled surface that was routed, unless a path climbs within a sink.
    """
    call = Call("directions", directions, options)
    along, marks, grid = call.directions(), call.mask("streams", streams), call.grid("heights", heights)
    values = call.heights(grid)
    above = call.output(out, real_type(call, values))
    call.run("height_above_stream", along, marks, values, above)
    if abs(grid.scale) != 1:
        above *= abs(grid.scale)
    return call.result(
        above, "height_above_stream", np.nan, {key: grid.attrs[key] for key in grid.attrs.keys() & {"units"}}
    )


def slope(heights: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Rise over run, by Horn's formula on 3 x 3 cells; NaN on nodata. A given cell size is in the heights' unit."""
    call = Call("heights", heights, options)
    metres = metres_in_heights(call.labels) if call.measure() and call.labels else 1
    call.sizes = call.sizes / (metres * abs(call.first.scale))
    values = call.heights()
    slopes = call.output(out, real_type(call, values))
    call.run("slope", values, slopes)
    return call.result(slopes, "slope", np.nan)


def wetness_index(
    areas: Array, slopes: Array, least_slope: float = 0.001, *, out: Array = None, **options: Unpack[Options]
) -> Any:
    """ln(a / tan b), where a is the drainage area over the cell's width, and tan b is at least `least_slope`."""
    call = Call("areas", areas, options)
    call.measure()
    given = [grid.numbers(grid.missing(), np.float64, np.float32) for grid in (call.first, call.grid("slopes", slopes))]
    indices = call.output(out, np.float64)
    call.run("wetness_index", *given, float(least_slope), indices)
    return call.result(indices, "wetness_index", np.nan)


def operate(call: Call, values: Array, operation: np.ufunc, out: Array, *, upstream: bool) -> Any:
    if operation not in OPERATIONS:
        raise ValueError(f"the operation must be NumPy's add, multiply, minimum or maximum, and not {operation!r}")
    along, grid = call.directions(), call.grid("values", values)
    missing = grid.missing(real=call.real)
    is_whole = np.can_cast(grid.dtype, np.int64) and missing is None and (grid.scale, grid.offset) == (1, 0)
    dtype = np.int64 if is_whole else np.float64
    given, results = grid.numbers(missing, dtype), call.output(out, dtype)
    call.run("operate", along, given, OPERATIONS.index(operation), upstream, results)
    return call.result(results, operation.__name__)


def combine_downstream(
    directions: Array, values: Array, operation: np.ufunc, *, out: Array = None, **options: Unpack[Options]
) -> Any:
    """Combines the values of each cell and of all that drain through it. Nodata cells get 0.

    `operation` is `np.add`, `np.multiply`, `np.minimum` or `np.maximum`. A missing value is NaN, which spreads.
    """
    return operate(Call("directions", directions, options), values, operation, out, upstream=False)


def carry_upstream(
    directions: Array, values: Array, operation: np.ufunc, *, out: Array = None, **options: Unpack[Options]
) -> Any:
    """Combines the values along each cell's path, from the cell to the path's end. See `combine_downstream`."""
    return operate(Call("directions", directions, options), values, operation, out, upstream=True)
