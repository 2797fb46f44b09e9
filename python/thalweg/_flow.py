"""From heights to directions and accumulation."""

from typing import Any, Unpack

import numpy as np

from ._call import Call
from ._codes import Encoding, no_data, nodata_code, number_of
from ._grids import is_masked, reversed_order
from ._libraries import Array
from ._options import Options

OUTDATED = ("STATISTICS_", "THALWEG_", "actual_range")


def as_heights(call: Call, values: Array, name: str, *, is_copy: bool) -> Any:
    """Changed heights, stored as the first grid is. `is_copy` says that the kernel did not get that grid's own."""
    grid = call.first
    if is_copy:
        values = reversed_order(values) if grid.is_upside_down() else values
        if call.library.dtype(values) != (own := grid.dtype.newbyteorder("=")) and own.itemsize <= 8:
            with np.errstate(invalid="ignore"):  # of a NaN that stood for a missing integer
                values = call.library.copy(values, own)
        if (missing := grid.missing(call.nodata)) is not None:
            values[missing] = grid.values[missing]
    attrs = {key: value for key, value in grid.attrs.items() if not str(key).startswith(OUTDATED)}
    result = call.result(values, name, attrs=attrs)
    if call.out is None and call.labels:
        result.encoding = {key: value for key, value in call.given.encoding.items() if key != "source"}
        if call.nodata is not None:
            result.attrs["nodata" if "_FillValue" in result.encoding else "_FillValue"] = call.nodata
    elif call.out is None and is_masked(call.given):
        result.fill_value = call.given.fill_value
    return result


def fill(heights: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Raises each closed depression to the height at which it spills. Exact: it adds no epsilon.

    The result has the heights' type, and `out` may be `heights` itself. Missing cells stay as they are. So does a
    region that can reach no outlet, with an `UndrainedWarning`.
    """
    call = Call("heights", heights, options)
    grid = call.first
    values = call.heights()
    is_copy = values is not grid.values
    filled = call.output(out, grid.dtype, spare=values if is_copy else None)
    call.warn_if_undrained(call.run("fill", values, filled), "they can reach no outlet")
    return as_heights(call, filled, "filled", is_copy=is_copy)


def receivers(heights: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Each cell's steepest way down, as int8: 0 to 7 for W, NW, N, NE, E, SE, S, SW, or `no_flow` or `no_data`."""
    call = Call("heights", heights, options)
    call.measure()
    values, directions = call.heights(), call.output(out, np.int8)
    call.run("receivers", values, directions)
    return call.result(directions, "directions", no_data)


def route(filled: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """As `receivers`, with a way across every flat: toward lower ground, and away from higher.

    After `fill`, every path that can reach an outlet ends at one. Pits that are left give an `UndrainedWarning`.
    """
    call = Call("heights", filled, options)
    call.measure()
    values, directions = call.heights(), call.output(out, np.int8)
    call.warn_if_undrained(call.run("route", values, directions), "were the heights filled, with the same options?")
    if options.get("sinks") is not None:
        call.run("end_in_sinks", values, directions)
    return call.result(directions, "directions", no_data)


def accumulate(directions: Array, weights: Array = None, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """The number of cells that drain through each cell, itself included; or the sum of their `weights`, as float64.

    Nodata cells get 0, and a missing weight counts as 0. `out` may be `weights` itself.
    """
    call = Call("directions", directions, options)
    along = call.directions()
    if weights is None:
        totals = call.output(out, *call.count_types())
        call.run("count", along, totals)
    else:
        grid = call.grid("weights", weights)
        values = call.weights(grid, np.float64, np.float32)
        is_spare = values is not grid.values and call.library.dtype(values) == np.float64
        totals = call.output(out, np.float64, spare=values if is_spare and values.shape == along.shape else None)
        call.run("sum", along, values, totals)
    return call.result(totals, "accumulation")


def encode(directions: Array, encoding: Encoding, *, out: Array = None) -> Any:
    """Directions in another program's codes, as uint8 or int16. Missing cells get `nodata_code(encoding)`."""
    call = Call("directions", directions, {})
    nodata = nodata_code(encoding)
    along, codes = call.directions(), call.output(out, *([np.uint8] if nodata > 0 else []), np.int16)
    call.run("encode", along, number_of(encoding), codes)
    return call.result(codes, "directions", nodata, {"THALWEG_ENCODING": encoding.lower()})


def decode(codes: Array, encoding: Encoding, *, out: Array = None, nodata: float | None = None) -> Any:
    """Directions from another program's codes. "esri" also reads those of pysheds, MERIT Hydro and HydroSHEDS.

    NaN, the encoding's own nodata code and `nodata` give `no_data`. Any other unknown code is a `DirectionError`.
    """
    call = Call("codes", codes, {"nodata": nodata})
    if number_of(recorded := call.first.attrs.get("THALWEG_ENCODING", encoding)) != number_of(encoding):
        raise ValueError(f"the encoding is {encoding}, but codes records {recorded} in its attrs['THALWEG_ENCODING']")
    values, directions = call.take(call.first.marked(call.nodata, None)), call.output(out, np.int8)
    call.run("decode", values, number_of(encoding), directions)
    return call.result(directions, "directions", no_data)
