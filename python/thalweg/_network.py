"""A river network that is kept for repeated accumulations."""

import sys
from copy import copy
from typing import Any, Unpack

import numpy as np

from ._call import Call
from ._grids import is_masked, memory_of
from ._labels import is_labelled
from ._libraries import Array, library_of
from ._options import Options


class Network:
    """Built once from a grid of directions, or from a list of each node's downstream index.

    In a list, a path ends at a negative index or at a node's own. On a GPU, it stays with the stream it was built on.
    """

    def __init__(self, paths: Array, **options: Unpack[Options]) -> None:
        self._is_list = np.ndim(paths) == 1
        if self._is_list:
            library = library_of(memory_of(paths))
            indices = library.adopt("paths", memory_of(paths))
            if library.dtype(indices).kind not in "iu" or is_masked(paths):
                raise TypeError("downstream indices must be plain integers")
            paths = library.copy(indices, np.int64)[None]
        call = self._call = Call("directions", paths, options)
        given = call.library.to_core(paths if self._is_list else call.directions())
        kind = call.library.space.Network1 if self._is_list else call.library.space.Network2
        self._network = call.in_context(lambda context: kind(context, given))
        call.options = {"wrap": "none"}  # the network has its edges

    def accumulate(self, sources: Array, kept: Array = None, *, out: Array = None) -> Any:
        """Each node's source, plus each donor's total times the share that the donor has `kept`, as float64.

        `sources` has the network's shape, or before that an axis of tracers. So has `kept`, which may also be one
        number, and is from 0 to 1. A missing source counts as 0. `out` may be `sources` itself.
        """
        call = copy(self._call)
        library = call.library
        values = self._stack("sources", sources)
        has_tracers = self._has_tracers(sources)
        is_direct = out is not None and self._is_plain(out) and library.dtype(out) == np.float64
        if is_direct and library.is_usable(out, to_write=True):
            totals = out if has_tracers else out[None]
        else:
            totals, is_direct = library.empty(tuple(values.shape), np.float64), False
        arrays = [values, totals]
        if kept is not None:
            shares = library.from_host(np.float64(kept).reshape(1)) if np.ndim(kept) == 0 else self._stack("kept", kept)
            if np.ndim(kept) > 0 and (shares.shape[1:] != values.shape[1:] or len(shares) not in (1, len(values))):
                raise ValueError(f"kept has the shape {tuple(np.shape(kept))}, and sources {tuple(np.shape(sources))}")
            arrays.append(library.xp.broadcast_to(shares, values.shape))
        given = [library.to_core(array) for array in arrays]
        call.in_context(lambda context: self._network.accumulate(context, *given))
        if is_direct:
            return out

        if self._is_list:
            result = totals if has_tracers else totals[0]
        elif not has_tracers:
            call.output(out, np.float64)
            return call.result(totals[0], "accumulation")
        elif call.labels:
            axis = sources[sources.dims[0]] if is_labelled(sources) else "tracer"
            result = sys.modules["xarray"].concat([call.result(layer, "accumulation") for layer in totals], axis)
        else:
            result = np.ma.stack([call.result(layer, "") for layer in totals]) if is_masked(call.given) else totals
        if out is None:
            return result
        if np.shape(out) != np.shape(result) or library.dtype(memory_of(out)).kind != "f":
            raise ValueError(f"out must have a floating type and the shape {tuple(np.shape(result))}")
        out[...] = result
        return out

    def _has_tracers(self, given: Any) -> bool:
        return bool(np.ndim(given) > (1 if self._is_list else np.ndim(self._call.given)))

    def _is_plain(self, given: Any) -> bool:
        return not (self._call.labels or is_labelled(given) or is_masked(given) or isinstance(given, list | tuple))

    def _stack(self, name: str, given: Any) -> Array:
        """Upright float64, with an axis of tracers."""
        call = self._call
        if self._is_list:
            nodes = given if is_masked(given) else call.library.adopt(name, memory_of(given))
            return call.weights(call.grid(name, nodes if self._has_tracers(given) else nodes[None]), np.float64)
        if not self._has_tracers(given):
            return call.weights(call.grid(name, given), np.float64)[None]
        if self._is_plain(given) and call.library.dtype(given) == np.float64 and call.library.is_usable(given):
            return given
        return call.library.xp.stack([call.weights(call.grid(name, layer), np.float64) for layer in given])
