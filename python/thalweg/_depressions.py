"""What can be done about depressions other than to fill them."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._call import Call
from ._flow import as_heights
from ._ground import holds_depths, metres_in_heights
from ._libraries import Array
from ._options import Options
from ._profiles import real_heights

# The layout of flow::Lake.
LAKE = np.dtype(
    [(name, np.float64) for name in ("level", "depth", "area", "volume", "catchment")]
    + [(name, np.dtype((np.int64, 2))) for name in ("pit", "spill")]
    + [(name, np.int32) for name in ("parent", "spills_into")]
)


def breach(
    heights: Array, reach: float = inf, depth: float = inf, *, out: Array = None, **options: Unpack[Options]
) -> Any:
    """Cuts the cheapest way from each pit to lower ground or an outlet. No cell is raised, so `fill` the result.

    A cut stays within `reach` of its pit, in the unit of the cell sizes, and is no deeper than `depth`.
    """
    call = Call("heights", heights, options)
    call.measure()
    values = call.heights()
    lowered = call.output(out, call.first.dtype, spare=call.empty(call.library.dtype(values)))
    call.run("breach", values, float(reach), depth / abs(call.first.scale), lowered)
    return as_heights(call, lowered, "breached", is_copy=values is not call.first.values)


def burn(heights: Array, lines: Iterable[ArrayLike], *, out: Array = None, **options: Unpack[Options]) -> Any:
    """Lowers the cells along each line just enough that water never climbs from its higher end to its lower.

    A line is a list of cells, as `locate` gives them, and runs straight from each to the next.
    """
    call = Call("heights", heights, options)
    vertices = [np.asarray(line) for line in lines]
    if any(line.ndim != 2 for line in vertices):
        raise ValueError("lines must be a list of lines, and each a list of pairs of indices")
    ends = call.library.from_host(np.cumsum([len(line) for line in vertices], dtype=np.int64))
    values = call.heights()
    lowered = call.output(out, call.first.dtype, spare=call.empty(call.library.dtype(values)))
    lowered[...] = values
    call.run("burn", call.points(np.concatenate(vertices) if vertices else []), ends, lowered)
    return as_heights(call, lowered, "burned", is_copy=values is not call.first.values)


class Water(NamedTuple):
    """The depth on each cell, and the volumes that fell, stayed and left the grid."""

    depths: Any
    fallen: float
    stored: float
    left: float


class Lakes:
    """The hierarchy of a DEM's depressions. Lake i is `table[i - 1]`, and 0 is none.

    table       A NumPy record for each: level, depth, area, volume, catchment, pit, spill, parent and spills_into.
    catchments  For each cell, the lake around the pit that it drains to.
    labels      For each cell, the smallest lake that covers it.

    Volumes are in cubic metres if the cell sizes are a DataArray's own, and otherwise an area times a height.
    """

    def __init__(self, heights: Array, **options: Unpack[Options]) -> None:
        self._given, self._options = heights, options
        call = Call("heights", heights, options)
        self._metres = metres_in_heights(call.labels) if call.measure() and call.labels else 1
        self._heights = call.library.copy(real := real_heights(call, call.first), call.library.dtype(real))
        self._catchments, labels = call.empty(np.int32), call.empty(np.int32)
        self._list = call.run("lakes", self._heights, self._catchments, labels)
        self.catchments: Any = call.result(self._catchments, "catchments")
        self.labels: Any = call.result(labels, "lakes", 0)
        self.table: NDArray[np.void] = np.frombuffer(self._list.table(), LAKE)
        self.table["volume"] *= self._metres
        if call.labels:
            self.table["level"] *= -1 if holds_depths(call.labels.grid) else 1
            is_closed = self.table["spill"][:, 0] < 0
            call.labels.turn_cells(self.table["pit"], to_stored=True)
            call.labels.turn_cells(self.table["spill"], to_stored=True)
            self.table["spill"][is_closed] = -1

    def deep_pits(self, least_depth: float) -> Any:
        """True at the pit of each depression that is at least so deep. Give it to other calls as `sinks`."""
        call = Call("heights", self._given, self._options)
        pits = call.library.from_host(np.frombuffer(self._list.deep_pits(least_depth), np.int64).reshape(-1, 2))
        marks = call.empty(np.bool_)
        marks[...] = False
        marks[pits[:, 0], pits[:, 1]] = True
        return call.result(marks, "sinks")

    def settle(self, runoff: Array, *, out: Array = None) -> Water:
        """Fill, spill and merge: where a depth of `runoff`, a number or a grid, comes to rest. NaN on nodata."""
        call = Call("heights", self._given, self._options)
        call.measure()
        if np.ndim(runoff) > 0:
            depths = call.weights(call.grid("runoff", runoff), np.float64)
        elif runoff >= 0:
            depths = call.library.xp.broadcast_to(
                call.library.from_host(np.full(1, float(runoff))), self._heights.shape
            )
        else:
            raise ValueError(f"the runoff is {runoff}; it must be at least 0")
        water = call.output(out, np.float64)
        volumes = call.run("settle", self._heights, self._catchments, self._list, depths, water)
        attrs = {key: call.first.attrs[key] for key in call.first.attrs.keys() & {"units"}}
        return Water(call.result(water, "water", np.nan, attrs), *(volume * self._metres for volume in volumes))
