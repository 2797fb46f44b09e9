"""The size of a DataArray's cells on the ground, and the unit of its heights."""

import re
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._labels import Labels, names_of

Reals: TypeAlias = NDArray[np.float64]

TOLERANCE = 0.01
METRES = {
    r"m|met(er|re)s?|gpm|m ?a\.?s\.?l\.?": 1,
    r"km|kilomet(er|re)s?": 1000,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
    r"ft|foot|feet|international[ _]f(oo|ee)t": 0.3048,
    r"us[ _]survey[ _]f(oo|ee)t|us-ft|ftus|foot_us": 1200 / 3937,
}


def geographic_cell_sizes(
    rows: int,
    north: float,
    degrees: float | tuple[float, float],
    *,
    semi_major_axis: float = 6378137,
    flattening: float = 1 / 298.257223563,
) -> Reals:
    """One (dx, dy) for each row of a longitude/latitude grid, north first, for the option `row_cell_sizes`.

    `north` is the latitude of the grid's northern edge, and `degrees` a cell's width and height. The sizes are in the
    unit of the ellipsoid's axis, and dx dy is the true area. The ellipsoid is WGS 84 unless given.
    """
    dx, dy = np.broadcast_to(np.asarray(degrees, np.float64), 2)
    return np.reshape(_core.geographic_cell_sizes(rows, north, dx, dy, semi_major_axis, flattening), (-1, 2))


def metres_in(unit: str, name: str) -> float:
    """`unit` may start with a factor and end with a datum, as in "0.3048 metre" and "m above sea level"."""
    for spelling, metres in METRES.items():
        if found := re.fullmatch(rf"(\d*\.?\d+ )?({spelling})( (above|below) .*)?", unit.strip(), re.IGNORECASE):
            return float(found[1] or 1) * metres
    raise ValueError(f"the unit {unit!r} of {name} is no known length; set its attrs['units'] to 'm' or 'ft'")


def grid_mapping_of(grid: Any) -> dict[str, Any]:
    name = grid.attrs.get("grid_mapping", grid.encoding.get("grid_mapping"))
    for key, coordinate in grid.coords.items():
        if key == name or (name is None and {"crs_wkt", "spatial_ref", "grid_mapping_name"} & coordinate.attrs.keys()):
            return dict(coordinate.attrs)
    if name is not None:
        raise ValueError(
            f"the grid's CRS is in {name!r}, which is not among its coordinates;"
            " open the file with decode_coords='all', or give cell_size"
        )
    return {}


def crs_of(grid: Any) -> Any:
    """A pyproj.CRS, or None."""
    mapping = grid_mapping_of(grid)
    text = mapping.get("crs_wkt") or mapping.get("spatial_ref") or grid.attrs.get("crs")
    if not text and "grid_mapping_name" not in mapping:
        return None
    pyproj = import_module("pyproj")  # rioxarray brings it
    try:
        return pyproj.CRS.from_user_input(text) if text else pyproj.CRS.from_cf(mapping)
    except pyproj.exceptions.CRSError as error:
        raise ValueError(f"the grid's CRS cannot be read, so give cell_size: {error}") from None


def vertical_axis_of(grid: Any) -> Any:
    """Only a CRS's text is looked at first, so that most grids need no pyproj."""
    texts = (str(coordinate.attrs.get("crs_wkt", "")) for coordinate in grid.coords.values())
    axes = crs_of(grid).axis_info if any("VERT" in text for text in texts) else []
    return next((axis for axis in axes if axis.direction in ("up", "down")), None)


def holds_depths(grid: Any) -> bool:
    axis = vertical_axis_of(grid)
    return str(grid.attrs.get("positive", axis.direction if axis else "up")).lower() == "down"


def metres_in_heights(labels: Labels) -> float:
    """The unit is the grid's own, or the vertical CRS's, or else the metre."""
    if unit := labels.grid.attrs.get("units"):
        return metres_in(str(unit), labels.name)
    axis = vertical_axis_of(labels.grid)
    return float(axis.unit_conversion_factor) if axis else 1


def spacing_of(labels: Labels, dim: Any, centres: Reals, of_transform: float | None) -> float:
    if len(centres) < 2:
        if of_transform is None:
            raise ValueError(f"{labels.name} has one cell along {dim!r}, whose size is unknown; give cell_size")
        return abs(of_transform)
    even, step = np.linspace(centres[0], centres[-1], len(centres), retstep=True)
    rounding = np.spacing(np.abs(labels.grid[dim].values).max()) if labels.grid[dim].dtype.kind == "f" else 0
    if np.abs(centres - even).max() > min(TOLERANCE * abs(step) + rounding, abs(step) / 4):
        raise ValueError(f"the coordinate {dim!r} of {labels.name} is uneven, or too coarsely stored; give cell_size")
    return float(abs(step))


def may_be_degrees(y: Reals, x: Reals, dx: float, dy: float) -> bool:
    if x[0] < -360 or x[-1] > 360.1 or y[0] > 90.1 or y[-1] < -90.1:
        return False
    side = max(dx, dy)
    starts_at_zero = abs(x[0]) < side and min(abs(y[0]), abs(y[-1])) < side  # as a local survey does
    spans_globe = abs(x[-1] - x[0] - 360) < 1.01 * dx and y[0] > 0 > y[-1]
    return bool(side < (0.5 if starts_at_zero else 1) or spans_globe)


def is_latitude(axis: Any) -> bool:
    unit = str(axis.attrs.get("units", ""))
    return unit.lower().startswith("degree") or (not unit and bool(names_of(axis) & {"lat", "latitude"}))


def goes_round_globe(labels: Labels) -> bool:
    """Whether the first column follows the last. A grid that repeats its first column is refused."""
    if (centres := labels.centres()) is None or 0 in labels.shape or len(centres[1]) < 2:
        return False
    y, x = centres
    span = x[-1] - x[0]
    if not (180 <= span <= 400 or span > 5e6):  # so that most grids need no look at their CRS
        return False
    crs = crs_of(labels.grid)
    if crs is not None and crs.is_projected:
        unproject = import_module("pyproj").Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
        longitudes, latitudes = unproject.transform(*np.meshgrid(x[[0, len(x) // 2, -1]], y[[0, -1]]))
        if not np.isfinite(longitudes).all() or np.ptp(latitudes, axis=1).max() > 90 / len(x):
            return False
        span = (np.diff(longitudes[0]) % 360).sum()
    elif crs is not None and crs.is_geographic:
        span *= np.degrees(crs.axis_info[0].unit_conversion_factor)
    elif crs is not None or not is_latitude(labels.grid[labels.y]):
        return False
    columns_in_turn = 360 / span * (len(x) - 1)
    if abs(columns_in_turn - (len(x) - 1)) < 0.25:
        raise ValueError(
            f"{labels.name} goes round the globe, and its last column repeats its first;"
            " drop that, or give wrap='none' to cut the basins there"
        )
    return bool(abs(columns_in_turn - len(x)) < 0.25)


def measure_projected(name: str, crs: Any, y: Reals, x: Reals, dx: float, dy: float) -> Reals:
    """The map's own size, or else one a row, if that is true within the tolerance. Arguments are in the CRS's unit."""
    unproject = import_module("pyproj").Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
    to_degrees = np.degrees(crs.geodetic_crs.axis_info[0].unit_conversion_factor)

    def across(at_y: Reals, at_x: Reals, north: float, east: float) -> Reals:
        ends = (unproject.transform(at_x + side * east, at_y + side * north) for side in (-0.5, 0.5))
        return np.asarray(crs.get_geod().inv(*(to_degrees * angle for end in ends for angle in end))[2])

    rows = np.linspace(0, len(y) - 1, 33).round().astype(int)
    at_y, at_x = np.meshgrid(y[rows], np.linspace(x[0], x[-1], 17), indexing="ij")
    width, height, rising, falling = (across(at_y, at_x, *step) for step in ((0, dx), (dy, 0), (dy, dx), (dy, -dx)))
    area = np.sqrt((width * height) ** 2 - (rising**2 - falling**2) ** 2 / 16)

    def error_of(sizes: Reals) -> float:
        own_dx, own_dy = np.broadcast_to(sizes, (len(y), 2))[rows].T[..., None]
        diagonal = np.hypot(own_dx, own_dy)
        ratios = [own_dx / width, own_dy / height, diagonal / rising, diagonal / falling, own_dx * own_dy / area]
        return float(np.fmax.reduce(np.abs(np.array(ratios) - 1), axis=None))

    on_map = np.array([[dx, dy]]) * crs.axis_info[0].unit_conversion_factor
    is_mercator = re.search(r'METHOD\["(Mercator|Popular Visualisation)', crs.to_wkt())
    if not is_mercator and error_of(on_map) <= TOLERANCE:
        return np.asarray(on_map)
    middle = np.full_like(y, x[len(x) // 2])
    of_rows = np.stack([across(y, middle, 0, dx), across(y, middle, dy, 0)], axis=1)
    if not (np.isfinite(of_rows).all() and error_of(of_rows) <= TOLERANCE):
        raise ValueError(
            f"on the ground, the cells of {name} are sheared or differ along a row by over 1% in {crs.name};"
            " reproject it, give cell_size, or use the thalweg command, which takes each cell's own shape"
        )
    return of_rows


def cell_sizes_of(labels: Labels) -> Reals:
    """One (dx, dy) in metres for the whole upright grid, or one for each of its rows."""
    transform = [float(term) for term in str(grid_mapping_of(labels.grid).get("GeoTransform", "")).split()]
    if transform and (transform[2] or transform[4]):
        raise ValueError(f"{labels.name} is a rotated grid; reproject it, or give cell_size")
    if (centres := labels.centres()) is None:
        if any(coordinate.ndim == 2 for coordinate in labels.grid.coords.values()):
            raise ValueError(f"{labels.name} has a place for each cell, but no even grid; give cell_size")
        return np.ones((1, 2))
    y, x = centres
    dy = spacing_of(labels, labels.y, y, transform[5] if transform else None)
    dx = spacing_of(labels, labels.x, x, transform[1] if transform else None)
    crs = crs_of(labels.grid)
    axes = labels.grid[labels.y], labels.grid[labels.x]
    units = [str(axis.attrs.get("units", "")) for axis in axes]

    if crs is not None and crs.is_geographic:
        degrees = float(np.degrees(crs.axis_info[0].unit_conversion_factor).round(12))
        axis, minor = crs.ellipsoid.semi_major_metre, crs.ellipsoid.semi_minor_metre
        north, size = (y[0] + dy / 2) * degrees, (dx * degrees, dy * degrees)
        return geographic_cell_sizes(len(y), north, size, semi_major_axis=axis, flattening=1 - minor / axis)
    if crs is None and is_latitude(axes[0]):
        return geographic_cell_sizes(len(y), y[0] + dy / 2, (dx, dy))
    if crs is None and not any(units) and may_be_degrees(y, x, dx, dy):
        raise ValueError(
            f"{labels.name} has no CRS, and its cells of {dx:g} x {dy:g} may be degrees;"
            " give it one with rio.write_crs, set its coordinates' attrs['units'], or give cell_size"
        )
    of_crs = crs.axis_info[0].unit_conversion_factor if crs is not None else 1
    of_y, of_x = (metres_in(unit, f"the coordinates of {labels.name}") if unit else of_crs for unit in units)
    if crs is None or not crs.is_projected:
        return np.array([[dx * of_x, dy * of_y]])
    of_y, of_x = of_y / of_crs, of_x / of_crs
    return measure_projected(labels.name, crs, y * of_y, x * of_x, dx * of_x, dy * of_y)
