"""One call of a kernel: its arguments on the way in, and its result on the way out."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _worker
from ._codes import number_of
from ._errors import DirectionError, UndrainedWarning
from ._grids import Grid, Marked, is_masked, memory_of
from ._ground import cell_sizes_of, goes_round_globe
from ._labels import Labels
from ._libraries import Array, is_instance, is_on_gpu, library_of
from ._missing import numbers_in
from ._options import Options, Workspace, Wrap, require_known

Result = TypeVar("Result")


class Call:
    """The first grid decides the device, which way up plain arrays are, and the kind of the result."""

    def __init__(self, name: str, first: Any, options: Options) -> None:
        require_known(options)
        self.options = options
        self.given = first
        self.library = library_of(memory_of(first))
        self.first = Grid(name, first, self.library, None)
        self.labels: Labels | None = self.first.labels
        self.real = numbers_in(options.get("real"))
        self.sizes: NDArray[np.float64] = np.ones((1, 2))
        self.has_row_sizes = False
        nodata = numbers_in(options.get("nodata"))
        if len(nodata) > 1:
            raise ValueError("nodata must be one number; to mark several, pass a masked array")
        self.nodata = nodata[0] if nodata else None
        self.kernel_nodata: float | None = None
        self.out: Any = None
        self.out_values: Array = None

    def grid(self, name: str, given: Any) -> Grid:
        return Grid(name, given, self.library, self.labels)

    def take(self, marked: Marked) -> Array:
        self.kernel_nodata = marked.nodata
        return marked.values

    def heights(self, grid: Grid | None = None) -> Array:
        return self.take((grid or self.first).heights(self.nodata, self.real))

    def weights(self, grid: Grid, *dtypes: type[np.number[Any]]) -> Array:
        missing = grid.missing(real=self.real)
        if missing is not None and missing.all():
            raise ValueError(f"all of the {grid.name} are missing")
        return grid.numbers(missing, *dtypes)

    def mask(self, name: str, given: Any) -> Array:
        return self.grid(name, given).marks(self.real)

    def directions(self, grid: Grid | None = None) -> Array:
        """By default the first grid. One that says that it is encoded, as the command's files do, is decoded."""
        grid = grid or self.first
        if encoding := grid.attrs.get("THALWEG_ENCODING"):
            directions = self.empty(np.int8)
            self.run("decode", self.take(grid.marked(None, None)), number_of(encoding), directions)
            return directions
        return grid.directions()

    def measure(self) -> bool:
        """Sets the cell sizes, for a call that uses them. True if they are a DataArray's own, in metres."""
        size, of_rows = self.options.get("cell_size"), self.options.get("row_cell_sizes")
        if of_rows is not None:
            self.sizes, self.has_row_sizes = np.asarray(of_rows, np.float64), True
            if self.sizes.ndim != 2 or self.sizes.shape[1] != 2:
                raise ValueError(f"row_cell_sizes must have one (dx, dy) a row, but its shape is {self.sizes.shape}")
        elif size is not None:
            if np.shape(size) not in ((), (2,)):
                raise ValueError(f"cell_size must be a number or (dx, dy), and not {size!r}")
            self.sizes = np.full((1, 2), size, np.float64)
        elif self.labels and 0 not in self.labels.shape:
            self.sizes = cell_sizes_of(self.labels)
            self.has_row_sizes = len(self.sizes) > 1
            return True
        return False

    def wrap(self) -> str:
        """The option, or else what the first grid records, or else what its coordinates show."""
        wrap = self.options.get("wrap") or self.first.attrs.get("THALWEG_WRAP")
        if wrap is None:
            return "east-west" if self.labels and goes_round_globe(self.labels) else "none"
        if wrap not in get_args(Wrap):
            raise ValueError(f"wrap must be one of {', '.join(map(repr, get_args(Wrap)))}, and not {wrap!r}")
        return wrap

    def points(self, given: Any) -> Array:
        """A contiguous copy, with an upright row and column for each."""
        points = self.library.adopt("points", given) if is_on_gpu(given) else self.library.from_host(np.asarray(given))
        if 0 not in points.shape and self.library.dtype(points).kind not in "iu":
            raise TypeError("points must be indices; thalweg.locate finds them from coordinates")
        if tuple(points.shape) != (0,) and (points.ndim not in (1, 2) or points.shape[-1] != 2):
            raise ValueError(f"points must be pairs of indices, but their shape is {tuple(points.shape)}")
        pairs = points.reshape(-1, 2)
        cells = self.library.empty(tuple(pairs.shape), np.int64)
        cells[...] = pairs
        if self.labels:
            self.labels.turn_cells(cells, to_stored=False)
        return cells

    def empty(self, dtype: DTypeLike, shape: tuple[int, ...] | None = None) -> Array:
        """Upright, and laid out as the first grid is."""
        shape = shape or tuple(self.first.values.shape)
        down, across = map(abs, self.library.strides(self.first.values))
        empty = self.library.empty(shape[::-1], dtype).T if 0 < down < across else self.library.empty(shape, dtype)
        return self.labels.flipped(empty) if self.labels else empty

    def output(self, out: Any, *dtypes: DTypeLike, spare: Array = None) -> Array:
        """Where the kernel writes: `out` if that has one of `dtypes`, or else a new grid that has the first.

        `spare` is the call's own copy of an input, for a kernel that works in place. It is taken before either.
        """
        if out is None:
            return self.empty(dtypes[0]) if spare is None else spare
        memory = memory_of(out)
        if not (isinstance(memory, np.ndarray) or is_on_gpu(memory) or is_instance(memory, "torch", "Tensor")):
            raise TypeError(f"out must be an array in memory, and not a {type(memory).__name__}")
        if isinstance(memory, np.ndarray) and not memory.flags.writeable:
            raise ValueError("out is read-only")
        grid = self.grid("out", out)
        if np.dtype(dtypes[0]).kind == "f" and grid.dtype.kind != "f":
            raise TypeError(f"out must have a floating type, and not {grid.dtype}")
        self.out, self.out_values = out, grid.values
        if spare is not None:
            is_fit = spare.shape == grid.values.shape
            return spare if is_fit else self.empty(self.library.dtype(spare), tuple(grid.values.shape))
        if grid.dtype in dtypes and self.library.is_usable(grid.values, to_write=True):
            return grid.values
        return self.empty(dtypes[0], tuple(grid.values.shape))

    def count_types(self) -> tuple[DTypeLike, ...]:
        """Those that hold any count of the grid's cells, the narrower first."""
        rows, columns = self.first.values.shape
        return (np.int32, np.int64) if rows * columns < 2**31 else (np.int64,)

    def in_context(self, work: Callable[[Any], Result]) -> Result:
        """Calls `work` on the worker, with the bindings' own Call."""
        outlets, sinks = self.options.get("outlets"), self.options.get("sinks")
        settings = (
            self.library.stream,
            (self.options.get("workspace") or Workspace())._for(self.library),
            *((1, 1, self.sizes) if self.has_row_sizes else (*self.sizes[0], np.empty((0, 2)))),
            self.kernel_nodata,
            bool(self.options.get("nodata_is_wall")),
            None if outlets is None else self.library.to_core(self.mask("outlets", outlets)),
            get_args(Wrap).index(self.wrap()),
            None if sinks is None else self.library.to_core(self.mask("sinks", sinks)),
        )
        try:
            return _worker.run(lambda: work(self.library.space.Call(*settings)))
        except ValueError as error:
            if self.labels and (self.labels.steps != (1, 1) or self.labels.is_transposed):
                error.add_note("Rows and columns in this message are counted from the grid's north-west corner.")
            if isinstance(error, DirectionError):
                error.cell = self.stored_cell(error.cell)
            if type(error) is DirectionError and self.first.name == "directions":
                error.add_note("thalweg.decode reads the codes of other programs.")
            raise

    def run(self, kernel: str, *arguments: Any) -> Any:
        given = [self.library.to_core(argument) if hasattr(argument, "shape") else argument for argument in arguments]
        return self.in_context(lambda call: getattr(self.library.space, kernel)(call, *given))

    def stored_cell(self, upright: tuple[int, int]) -> tuple[int, int]:
        cells = np.array([upright])
        if self.labels:
            self.labels.turn_cells(cells, to_stored=True)
        return int(cells[0, 0]), int(cells[0, 1])

    def warn_if_undrained(self, drainage: tuple[int, tuple[int, int]], advice: str) -> None:
        cells, example = drainage
        if cells:
            example = self.stored_cell(example)
            warning = UndrainedWarning(f"water cannot leave {cells} of the cells, such as {example}; {advice}")
            warning.cells, warning.example = cells, example
            warnings.warn(warning, stacklevel=3)

    def result(
        self, values: Array, name: str, nodata: float | None = None, attrs: Mapping[Any, Any] | None = None
    ) -> Any:
        """`values` in `out`, or as the kind of array that the first grid is. Its missing cells hold `nodata`."""
        if self.out is not None:
            return self.fill_out(values)
        if self.labels:
            tag: Mapping[str, Any] = {} if nodata is None else {"_FillValue": values.dtype.type(nodata)}
            if name == "directions" and (wrap := self.options.get("wrap") or self.first.attrs.get("THALWEG_WRAP")):
                tag = {**tag, "THALWEG_WRAP": wrap}
            return self.labels.wrap(values, name, {**tag, **(attrs or {})})
        if is_masked(self.given):
            return type(self.given)(values, self.given.mask.copy(), fill_value=nodata or 0)
        return values

    def fill_out(self, values: Array) -> Any:
        if values is not self.out_values:
            converted = self.library.copy(values, self.library.dtype(self.out_values))
            if self.library.dtype(values).kind != "f" and (converted != values).any():
                raise ValueError(f"out has the type {self.out_values.dtype}, which cannot hold the results")
            self.out_values[...] = converted
        if is_masked(self.out) and self.out is not self.given:
            self.out.mask = self.given.mask if is_masked(self.given) else False
        return self.out
