"""Flow routing, terrain layers, landscape evolution and matrix products, on your own arrays.

>>> filled = thalweg.fill(heights, nodata=-9999)
>>> directions = thalweg.route(filled, cell_size=(30, 30), nodata=-9999)
>>> cells = thalweg.accumulate(directions)

A grid is a NumPy array, a masked array or an xarray DataArray; or, in a CUDA build, a CuPy array or a PyTorch tensor.
A result is of the same kind as the first grid, or is written to `out=`. Every call takes the keywords of `Options`.
"""

from . import landscape
from ._codes import Encoding, column_step, encodings, no_data, no_flow, nodata_code, row_step
from ._core import __version__
from ._depressions import Lakes, Water, breach, burn
from ._errors import DirectionError, LoopError, UndrainedWarning
from ._flow import accumulate, decode, encode, fill, receivers, route
from ._gemm import gemm
from ._ground import geographic_cell_sizes
from ._labels import locate
from ._layers import (
    basins,
    carry_upstream,
    combine_downstream,
    drainage_area,
    height_above_stream,
    length_to_outlet,
    links,
    longest_path,
    shreve_order,
    slope,
    snap_gauges,
    snap_to_largest,
    snap_to_stream,
    strahler_order,
    streams,
    watersheds,
    wetness_index,
)
from ._network import Network
from ._options import Options, Workspace
from ._profiles import chi, ksn, smooth_profiles
from ._spread import flow_angle, spread
from ._worker import Backend, backend

__all__ = [
    "Backend",
    "DirectionError",
    "Encoding",
    "Lakes",
    "LoopError",
    "Network",
    "Options",
    "UndrainedWarning",
    "Water",
    "Workspace",
    "__version__",
    "accumulate",
    "backend",
    "basins",
    "breach",
    "burn",
    "carry_upstream",
    "chi",
    "column_step",
    "combine_downstream",
    "decode",
    "drainage_area",
    "encode",
    "encodings",
    "fill",
    "flow_angle",
    "gemm",
    "geographic_cell_sizes",
    "height_above_stream",
    "ksn",
    "landscape",
    "length_to_outlet",
    "links",
    "locate",
    "longest_path",
    "no_data",
    "no_flow",
    "nodata_code",
    "receivers",
    "route",
    "row_step",
    "shreve_order",
    "slope",
    "smooth_profiles",
    "snap_gauges",
    "snap_to_largest",
    "snap_to_stream",
    "spread",
    "strahler_order",
    "streams",
    "watersheds",
    "wetness_index",
]
