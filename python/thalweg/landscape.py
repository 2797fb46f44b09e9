"""Landscape evolution: dh/dt = uplift - k A^m S^n + div(diffusivity grad h), on a grid with D8 flow."""

import time
from collections.abc import Callable
from operator import index
from typing import Any, Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _worker
from ._call import Call
from ._codes import no_data
from ._grids import memory_of
from ._ground import holds_depths, metres_in_heights
from ._libraries import Array, library_of

__all__ = ["Model", "Options"]


class Options(TypedDict, total=False):
    """The keywords of `Model`. The defaults are the standard problem of Barnes (2019), in any consistent units.

    k, uplift, diffusivity  A number or a grid: 0.009608995471851454, 0.002 and 0. A grid that has the model's type and
                            no missing cell is shared, so a change to it holds from the next stage on.
    m, n                    The exponents of area and slope: 0.8 and 2.
    dt                      The length of a step: 1000.
    depressions             "end", where water ends in them, or "route_through", where they hold lakes.
    fixed                   A grid whose valid cells that are not 0 are the only fixed ones.
    dtype                   np.float64, or np.float32.

    The others are as in `thalweg.Options`.
    """

    k: float | Array
    m: float
    n: float
    uplift: float | Array
    dt: float
    diffusivity: float | Array
    depressions: Literal["end", "route_through"]
    fixed: Array
    dtype: DTypeLike
    cell_size: float | tuple[float, float] | None
    row_cell_sizes: ArrayLike | None
    nodata: float | None
    real: float | tuple[float, ...] | None
    nodata_is_wall: bool


_TERMS = {"k": 0.009608995471851454, "m": 0.8, "n": 2, "uplift": 0.002, "dt": 1000, "diffusivity": 0}


class Model:
    """A landscape and the processes that shape it. Erosion and diffusion are implicit, so any dt is stable.

    It starts from a copy of `heights`, and lives on their device. A DataArray's heights and cells are converted to
    metres. The edge, and the cells beside nodata, are fixed unless the options say otherwise.
    """

    def __init__(self, heights: Array, **options: Unpack[Options]) -> None:
        self._prepare(heights, options)
        call, grid = self._call, self._call.first
        values = grid.numbers(grid.missing(call.nodata, call.real), self._real)
        if call.labels:
            metres = metres_in_heights(call.labels) if self._is_in_metres else 1
            values = values * (-metres if holds_depths(heights) else metres)
        self._start(call.library.to_core(values))

    @classmethod
    def random(cls, rows: int, columns: int, seed: int = 1, *, like: Array = None, **options: Unpack[Options]) -> Self:
        """Starts from heights uniform in (0, 1) inside an edge at 0. It lives on the device of the array `like`."""
        library = library_of(memory_of(like))
        model = cls.__new__(cls)
        model._prepare(library.empty((0, 0), np.float64), options)
        model._start(index(rows), index(columns), index(seed) % 2**64)
        return model

    def _prepare(self, heights: Array, options: Options) -> None:
        for name in options.keys() - Options.__optional_keys__:
            raise TypeError(f"there is no option {name!r}; there are {', '.join(Options.__annotations__)}")
        given: dict[str, Any] = dict(options)
        dtype, depressions = np.dtype(given.pop("dtype", np.float64)), given.pop("depressions", "end")
        if dtype not in (np.float32, np.float64):
            raise TypeError(f"a model's heights are float32 or float64, and not {dtype}")
        if depressions not in ("end", "route_through"):
            raise ValueError(f"depressions must be 'end' or 'route_through', and not {depressions!r}")
        terms = {name: given.pop(name, default) for name, default in _TERMS.items()}
        given["wrap"] = "none"
        given["outlets"] = given.pop("fixed", None)
        self._call = Call("heights", heights, given)  # type: ignore[arg-type]
        self._real = dtype.type
        self._is_in_metres = self._call.measure()
        # The bindings' model reads these grids for as long as it lives.
        self._terms = [self._term(name, value) for name, value in terms.items()]
        self._has_lakes = depressions == "route_through"

    def _term(self, name: str, value: Any) -> Any:
        if np.ndim(value) == 0 or name in ("m", "n", "dt"):
            return float(value)
        grid = self._call.grid(name, value)
        return grid.numbers(grid.missing(real=self._call.real), self._real)

    def _start(self, *start: Any) -> None:
        library, bits = self._call.library, np.finfo(self._real).bits
        terms = [term if isinstance(term, float) else library.to_core(term) for term in self._terms]

        def make(call: Any) -> Any:
            options = getattr(library.space, f"Options{bits}")(call, *terms, self._has_lakes)
            return getattr(library.space, f"Model{bits}")(call, options, *start)

        self._model = self._call.in_context(make)

    def step(self) -> None:
        """The five stages, in order: `find_receivers`, `accumulate`, `uplift`, `erode` and `diffuse`."""
        _worker.run(self._model.step)

    def run(self, steps: int, callback: Callable[[Self], object] | None = None) -> None:
        """Takes the steps. An interrupt ends the run after a whole step, and the model can go on from there.

        `callback(model)` follows each step, to report progress or to change the heights. False from it ends the run.
        """
        if index(steps) < 0:
            raise ValueError(f"steps is {steps}; it must not be negative")
        while steps > 0:
            steps -= _worker.run(lambda: self._run_briefly(steps if callback is None else 1))  # noqa: B023
            answer = None if callback is None else callback(self)
            if isinstance(answer, bool | np.bool_) and not answer:
                return

    def _run_briefly(self, most: int) -> int:
        """A small grid's step is quicker than a trip to the worker, which therefore takes several."""
        end, taken = time.monotonic() + 0.05, 0
        while taken < most and (taken == 0 or time.monotonic() < end):
            self._model.run(1)
            taken += 1
        return taken

    def find_receivers(self) -> None:
        """Points each cell that is not fixed at its steepest lower neighbour, or across its lake."""
        _worker.run(self._model.find_receivers)

    def accumulate(self) -> None:
        """Measures what drains through each cell along the present directions."""
        _worker.run(self._model.accumulate)

    def uplift(self) -> None:
        """Adds uplift times dt to each cell that is not fixed."""
        _worker.run(self._model.uplift)

    def erode(self) -> None:
        """Solves the stream-power law from the outlets upstream. No cell rises."""
        _worker.run(self._model.erode)

    def diffuse(self) -> None:
        """One implicit step of hillslope diffusion."""
        _worker.run(self._model.diffuse)

    @property
    def steps_taken(self) -> int:
        return int(self._model.steps_taken())

    @property
    def time(self) -> float:
        return float(self._model.time())

    def _field(self, name: str, copy_as: DTypeLike, **attrs: Any) -> Any:
        library, labels = self._call.library, self._call.labels
        field = library.from_core(_worker.run(getattr(self._model, name)))
        if copy_as is not None:
            field = library.copy(field, copy_as)
        return labels.wrap(field, name, attrs) if labels else field

    @property
    def heights(self) -> Any:
        """The model's own memory, with NaN for nodata. You may change the other cells. Copy it to keep a state."""
        return self._field("heights", None, **({"units": "m"} if self._is_in_metres else {}))

    @heights.setter
    def heights(self, heights: Array) -> None:
        self.heights[...] = heights

    @property
    def fixed(self) -> Any:
        """True for a fixed cell."""
        return self._field("fixed", np.bool_)

    @property
    def directions(self) -> Any:
        """As of the last `find_receivers`, in the codes of `thalweg.route`."""
        return self._field("directions", np.int8, _FillValue=np.int8(no_data))

    @property
    def accumulation(self) -> Any:
        """The number of cells that drain through each cell."""
        return self._field("accumulation", np.int64)

    @property
    def drainage_area(self) -> Any:
        """The area that drains through each cell."""
        return self._field("drainage_area", np.float64)
