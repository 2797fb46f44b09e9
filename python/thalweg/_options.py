from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._libraries import Array, NumPy

Wrap: TypeAlias = Literal["none", "east-west", "north-south", "both"]


class Workspace:
    """Scratch memory that outlives a call, so that later calls allocate none. It grows on demand."""

    def __init__(self) -> None:
        self._of_streams: dict[tuple[str, int], Any] = {}

    @property
    def bytes(self) -> int:
        return sum(own.bytes() for own in self._of_streams.values())

    def _for(self, library: NumPy) -> Any:
        return self._of_streams.setdefault((library.space.name, library.stream), library.space.Workspace())


class Options(TypedDict, total=False):
    """The keywords that every flow call and layer takes. Pass the same to `fill` and `route`.

    cell_size       (dx, dy), or one number for both. By default a DataArray's own, in metres, and otherwise 1.
    row_cell_sizes  One (dx, dy) a row, in place of cell_size, as `geographic_cell_sizes` makes them.
    nodata          A height that marks missing cells, as NaN and a mask always do. It replaces a DataArray's tags.
    real            Values of a DataArray that are data, though they look like marks of missing data.
    nodata_is_wall  Cells beside nodata are then no outlets.
    outlets         A grid whose valid cells that are not 0 are the only outlets.
    sinks           A grid whose cells that are not 0 are outlets too. `route` makes those that touch one basin.
    wrap            The edges that join. By default "east-west" for a DataArray round the globe, and otherwise "none".
    workspace       A `Workspace`.
    """

    cell_size: float | Sequence[float] | None
    row_cell_sizes: ArrayLike | None
    nodata: float | None
    real: float | Sequence[float] | None
    nodata_is_wall: bool
    outlets: Array
    sinks: Array
    wrap: Wrap | None
    workspace: Workspace | None


def require_known(options: Mapping[str, object]) -> None:
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"there is no option {name!r}; there are {', '.join(Options.__annotations__)}")
    if not isinstance(options.get("workspace"), Workspace | None):
        raise TypeError("workspace must be a thalweg.Workspace")
