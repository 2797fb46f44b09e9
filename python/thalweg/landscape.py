"""Landscape evolution: dh/dt = uplift - k A^m S^n + deposition Qs / A + div(diffusivity grad h), on a grid."""

import os
import time
from collections.abc import Callable, Collection
from operator import index
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _worker
from ._call import Call
from ._codes import no_data
from ._experiment import Experiment, Frame, Summary, listed
from ._grids import memory_of
from ._ground import holds_depths, metres_in_heights
from ._libraries import Array, library_of
from ._options import Wrap

__all__ = ["Experiment", "Frame", "Model", "Options", "Summary"]

Flow: TypeAlias = Literal["d8", "freeman", "quinn", "dinf"]
Side: TypeAlias = Literal["north", "south", "west", "east"]


class Options(TypedDict, total=False):
    """The keywords of `Model`. The defaults are the standard problem of Barnes (2019), in any consistent units.

    k, uplift, diffusivity  A number or a grid: 0.009608995471851454, 0.002 and 0. A grid that has the model's type and
                            no missing cell is shared, so a change to it holds from the next stage on.
    deposition, rain        The same: 0 and 1. With deposition, depressions hold lakes and a budget is kept.
    m, n                    The exponents of area and slope: 0.8 and 2.
    dt                      The length of a step: 1000.
    depressions             "end", where water ends in them, or "route_through", where they hold lakes.
    fixed                   A grid whose valid cells that are not 0 are the only fixed ones.
    fixed_sides             Otherwise these sides are fixed, but for those that wrap: all four.
    flow, exponent          "d8", or a rule of `thalweg.spread` for the drainage area, and its exponent.
    keeps_budget            True for `erosion_rate`, `sediment_flux`, `sediment_thickness`, `summary` and `experiment`.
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
    deposition: float | Array
    rain: float | Array
    flow: Flow
    exponent: float | None
    keeps_budget: bool
    fixed: Array
    fixed_sides: Side | Collection[Side]
    wrap: Wrap | None
    dtype: DTypeLike
    cell_size: float | tuple[float, float] | None
    row_cell_sizes: ArrayLike | None
    nodata: float | None
    real: float | tuple[float, ...] | None
    nodata_is_wall: bool


_TERMS = {
    "k": 0.009608995471851454,
    "m": 0.8,
    "n": 2,
    "uplift": 0.002,
    "dt": 1000,
    "diffusivity": 0,
    "deposition": 0,
    "rain": 1,
}
_CHECKPOINT_VERSION = 1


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
        """Starts from heights uniform in (0, 1) inside fixed sides at 0. It lives on the device of the array `like`."""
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
        flow, exponent = given.pop("flow", "d8"), given.pop("exponent", None)
        if flow not in get_args(Flow):
            raise ValueError(f"flow must be one of {', '.join(map(repr, get_args(Flow)))}, and not {flow!r}")
        if exponent is not None and flow != "freeman":
            raise ValueError(f"the flow {flow!r} has no exponent")
        sides = given.pop("fixed_sides", get_args(Side))
        self._sides = (sides,) if isinstance(sides, str) else tuple(sides)
        for side in set(self._sides) - set(get_args(Side)):
            raise ValueError(f"fixed_sides takes 'north', 'south', 'west' and 'east', and not {side!r}")
        self._choices = {
            "depressions": depressions,
            "flow": flow,
            **({"exponent": 1.1 if exponent is None else float(exponent)} if flow == "freeman" else {}),
            "keeps_budget": bool(given.pop("keeps_budget", False)),
            "dtype": dtype.name,
        }
        terms = {name: given.pop(name, default) for name, default in _TERMS.items()}
        given["outlets"] = given.pop("fixed", None)
        self._call = Call("heights", heights, given)  # type: ignore[arg-type]
        self._real = dtype.type
        self._is_in_metres = self._call.measure()
        # The bindings' model reads these grids for as long as it lives.
        self._terms = {name: self._term(name, value) for name, value in terms.items()}
        self._steps_before = 0
        self._time_lag = 0.0  # what earlier steps of another length add to steps times dt

    def _term(self, name: str, value: Any) -> Any:
        if np.ndim(value) == 0 or name in ("m", "n", "dt"):
            return float(value)
        grid = self._call.grid(name, value)
        return grid.numbers(grid.missing(real=self._call.real), self._real)

    def _start(self, *start: Any) -> None:
        library, bits = self._call.library, np.finfo(self._real).bits
        terms = [term if isinstance(term, float) else library.to_core(term) for term in self._terms.values()]
        chosen = self._choices
        choices = (
            chosen["depressions"] == "route_through",
            get_args(Flow).index(chosen["flow"]),
            chosen.get("exponent", 0),
            chosen["keeps_budget"],
            *(side in self._sides for side in get_args(Side)),
        )

        def make(call: Any) -> Any:
            options = getattr(library.space, f"Options{bits}")(call, *terms, *choices)
            return getattr(library.space, f"Model{bits}")(call, options, *start)

        self._model = self._call.in_context(make)

    @property
    def parameters(self) -> dict[str, Any]:
        """The options that hold, defaults too. Grids are copies in the host's memory, with north up."""
        call = self._call
        terms = {name: t if isinstance(t, float) else call.library.to_host(t) for name, t in self._terms.items()}
        sizes: Any = (
            {"row_cell_sizes": call.sizes} if call.has_row_sizes else {"cell_size": tuple(call.sizes[0].tolist())}
        )
        edges = {"fixed_sides": self._sides, "nodata_is_wall": bool(call.options.get("nodata_is_wall"))}
        fixed = edges if call.options.get("outlets") is None else {"fixed": self._on_host("fixed")}
        return {**terms, **self._choices, **sizes, "wrap": call.wrap(), **fixed}

    def __repr__(self) -> str:
        return f"Model({' x '.join(map(str, self.heights.shape))} at time {self.time:g}; {listed(self.parameters)})"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the heights, sediment, parameters and steps as a NumPy archive, from which `load` goes on bit for bit.

        An earlier file is replaced only by a whole one.
        """
        stored = {f"option_{name}": value for name, value in self.parameters.items()}
        stored["time_lag"] = self._time_lag
        if self._keeps_budget():
            stored["sediment_thickness"] = self._on_host("sediment_thickness")
        partial = Path(f"{os.fspath(path)}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                heights = self._on_host("heights")
                np.savez(file, thalweg_version=_CHECKPOINT_VERSION, steps=self.steps_taken, heights=heights, **stored)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, like: Array = None, **changes: Unpack[Options]) -> Self:
        """Goes on from what `save` wrote, in plain arrays on the device of `like`. `changes` replace its options."""
        library = library_of(memory_of(like))
        with open(path, "rb") as file:
            archive = np.load(file)
            if (
                "thalweg_version" not in getattr(archive, "files", ())
                or archive["thalweg_version"] != _CHECKPOINT_VERSION
            ):
                raise ValueError(f"{path} is not a file of Model.save, or is one of a later Thalweg")
            stored = dict(archive)

        def option(name: str, value: Any) -> Any:
            return library.from_host(value) if value.ndim == 2 and name != "row_cell_sizes" else value.tolist()

        names = [key.removeprefix("option_") for key in stored if key.startswith("option_")]
        options: Any = {name: option(name, stored[f"option_{name}"]) for name in names}
        if changes.get("flow", "freeman") != "freeman":
            options.pop("exponent", None)
        for change, replaced in (("cell_size", "row_cell_sizes"), ("fixed_sides", "fixed")):
            if change in changes:
                options.pop(replaced, None)
        model = cls(library.from_host(stored["heights"]), **{**options, **changes})
        model._steps_before = int(stored["steps"])
        model._time_lag = float(stored["time_lag"]) + model._steps_before * (options["dt"] - model._terms["dt"])
        if "sediment_thickness" in stored and model._keeps_budget():
            model.sediment_thickness = library.from_host(stored["sediment_thickness"])
        return model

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

    def experiment(self, steps: int, *, frames: int | None = None, steady: float | None = None) -> Experiment:
        """Takes the steps, and records each. The model must keep a budget.

        A frame is kept at each step that is a multiple of `frames`, and at the end. The run stops early once the
        summary's imbalance is at most `steady`.
        """
        self._require_budget("experiment")
        if (frames is not None and index(frames) < 1) or (steady is not None and not steady >= 0):
            raise ValueError(f"frames must be at least 1 and steady at least 0, but they are {frames} and {steady}")
        rows: list[tuple[float, ...]] = []
        kept: list[Frame] = []

        def is_steady() -> bool:
            return steady is not None and bool(rows) and rows[-1][-1] <= steady

        def record(now: Self) -> bool:
            figures = now.summary
            rows.append((now.steps_taken, now.time, figures.highest - figures.lowest, *figures))
            if frames and (now.steps_taken % frames == 0 or len(rows) == steps or is_steady()):
                kept.append(
                    Frame(now.steps_taken, now.time, now._on_host("heights"), now._on_host("sediment_thickness"))
                )
            return not is_steady()

        self.run(steps, record)
        names = ("step", "time", "relief", *Summary._fields)
        series = {name: np.array([row[i] for row in rows]) for i, name in enumerate(names)}
        return Experiment(self.parameters, series, kept, is_steady())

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
        """Solves the terms of the rivers. With deposition, a step that cannot be solved raises RuntimeError."""
        _worker.run(self._model.erode)

    def diffuse(self) -> None:
        """One implicit step of hillslope diffusion."""
        _worker.run(self._model.diffuse)

    @property
    def steps_taken(self) -> int:
        return self._steps_before + int(self._model.steps_taken())

    @property
    def time(self) -> float:
        return float(self.steps_taken * self._terms["dt"] + self._time_lag)

    def _keeps_budget(self) -> bool:
        deposition = self._terms["deposition"]
        return bool(self._choices["keeps_budget"] or not isinstance(deposition, float) or deposition != 0)

    def _require_budget(self, member: str) -> None:
        if not self._keeps_budget():
            raise ValueError(f"{member} needs a model with keeps_budget=True, or with deposition")

    def _on_host(self, name: str) -> Any:
        library = self._call.library
        return library.to_host(library.from_core(_worker.run(getattr(self._model, name))))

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
        """The area that drains through each cell, weighted by the rain."""
        return self._field("drainage_area", np.float64)

    @property
    def erosion_rate(self) -> Any:
        """How fast rivers and hillslopes lowered each cell in the last step. It is negative where they raised it."""
        self._require_budget("erosion_rate")
        return self._field("erosion_rate", np.float64)

    @property
    def sediment_flux(self) -> Any:
        """The volume per unit of time that left each cell in the last step."""
        self._require_budget("sediment_flux")
        return self._field("sediment_flux", np.float64)

    @property
    def sediment_thickness(self) -> Any:
        """What has been deposited, and not eroded since. It is the model's own memory, like the heights."""
        self._require_budget("sediment_thickness")
        return self._field("sediment_thickness", None)

    @sediment_thickness.setter
    def sediment_thickness(self, thickness: Array) -> None:
        self.sediment_thickness[...] = thickness

    @property
    def summary(self) -> Summary:
        """The heights' range and the last step's budget."""
        self._require_budget("summary")
        return Summary(*_worker.run(self._model.summary))
