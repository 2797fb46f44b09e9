"""Flow to several neighbours."""

from typing import Any, Literal, TypeAlias, Unpack, get_args

import numpy as np

from ._call import Call
from ._libraries import Array
from ._options import Options
from ._profiles import real_heights

Rule: TypeAlias = Literal["freeman", "quinn", "dinf"]


def routed(call: Call, directions: Array) -> tuple[Array, Array]:
    """The heights and directions of a call whose first grid is the heights."""
    call.measure()
    along = call.directions(call.grid("directions", directions))
    grid = call.first
    if grid.dtype.kind == "f":
        return call.heights(), along
    call.kernel_nodata = None
    return real_heights(call, grid), along


def spread(
    filled: Array,
    directions: Array,
    weights: Array = None,
    *,
    rule: Rule = "freeman",
    exponent: float | None = None,
    out: Array = None,
    **options: Unpack[Options],
) -> Any:
    """Each cell's weight, or 1, plus its shares of its higher neighbours' totals, as float64.

    A lower neighbour's share goes with slope ** exponent (1.1 by default) under "freeman", with slope times contour
    width under "quinn", and with the angle of the steepest facet under "dinf". Flats follow `directions`, which `route`
    made from `filled` with the same options.
    """
    if rule not in get_args(Rule):
        raise ValueError(f"rule must be one of {', '.join(map(repr, get_args(Rule)))}, and not {rule!r}")
    if exponent is not None and rule != "freeman":
        raise ValueError(f"the rule {rule!r} has no exponent")
    call = Call("heights", filled, options)
    heights, along = routed(call, directions)
    totals = call.output(out, np.float64)
    if weights is None:
        own = call.library.xp.broadcast_to(call.library.from_host(np.ones(1)), heights.shape)
    else:
        own = call.weights(call.grid("weights", weights), np.float64)
    number = get_args(Rule).index(rule)
    call.run("spread", number, 1.1 if exponent is None else float(exponent), heights, along, own, totals)
    return call.result(totals, "accumulation")


def flow_angle(filled: Array, directions: Array, *, out: Array = None, **options: Unpack[Options]) -> Any:
    """D-infinity's direction, in radians anticlockwise from east. NaN on nodata, and where a path ends."""
    call = Call("heights", filled, options)
    heights, along = routed(call, directions)
    angles = call.output(out, np.float64)
    call.run("flow_angle", heights, along, angles)
    return call.result(angles, "flow_angle", np.nan, {"units": "rad"})
