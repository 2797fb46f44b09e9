from typing import Any, Literal, TypeAlias

import numpy as np

from . import _worker
from ._grids import is_masked, memory_of
from ._libraries import Array, NumPy, library_of, type_name
from ._options import Workspace

Mode: TypeAlias = Literal["N", "T", "C"]

ORDERED = (np.int32, np.int64, np.float32, np.float64)
TYPES = {"plus_times": (*ORDERED, np.complex64, np.complex128), "min_plus": ORDERED}
SUMS_ON_TENSOR_CORES = {"float16": "float32", "bfloat16": "float32", "int8": "int32"}


def matrices_of(library: NumPy, name: str, given: Any) -> Array:
    if is_masked(given) and given.mask.any():
        raise ValueError(f"{name} has masked elements; fill them first")
    array = library.share(name, memory_of(given))
    if library.dtype(array).kind not in "biufc":
        raise TypeError(f"{name} must hold numbers, and not {array.dtype}")
    if array.ndim not in (2, 3):
        raise ValueError(f"{name} must be a matrix or a batch of them, but its shape is {tuple(array.shape)}")
    return array


def common_type(semiring: str, dtypes: list[np.dtype[Any]], is_complex: bool) -> np.dtype[Any]:
    common = np.result_type(*dtypes, *([np.complex64] if is_complex else []))
    for dtype in TYPES[semiring]:
        if np.can_cast(common, dtype):
            return np.dtype(dtype)
    if common == np.longdouble:
        return np.dtype(np.float64)
    raise TypeError(f"{semiring} takes no {common}")


def tensor_kernel(library: NumPy, a: Array, b: Array, sums: np.dtype[Any], *, split_floats: bool) -> Any:
    """The kernel that takes these factors as they are to a GPU's tensor cores, or None."""
    name = type_name(a)
    wanted = "float32" if split_floats and name == "float32" else SUMS_ON_TENSOR_CORES.get(name)
    return getattr(library.space, f"times_{name}", None) if type_name(b) == name and sums.name == wanted else None


def gemm(
    a: Array,
    b: Array,
    *,
    alpha: complex | None = None,
    beta: complex | None = None,
    out: Array = None,
    mode_a: Mode = "N",
    mode_b: Mode = "N",
    semiring: Literal["plus_times", "min_plus"] = "plus_times",
    split_floats: bool = False,
    workspace: Workspace | None = None,
) -> Any:
    """alpha a b + beta out, where alpha is the semiring's one and beta its zero unless given.

    An array of three axes is a batch, and a matrix serves the whole of one. A mode is "N" (as it is), "T" (transposed)
    or "C" (transposed and conjugated). With "min_plus" an element is the least a[i, k] + b[k, j], and infinity or the
    largest int32 or int64 means no path.

    The sums are taken in the common type of a, b and out, and at least in 32 bits. On a GPU, factors of float16,
    bfloat16 or int8 use the tensor cores. With `split_floats`, so do large ones of float32, as accurately as without.
    """
    if semiring not in TYPES:
        raise ValueError(f"the semiring must be 'plus_times' or 'min_plus', and not {semiring!r}")
    if beta is not None and beta != 0 and out is None:
        raise ValueError("beta is a factor on out, which is not given")
    library = library_of(memory_of(a))
    given = [
        matrices_of(library, name, array) for name, array in (("a", a), ("b", b), ("out", out)) if array is not None
    ]
    dtype = common_type(semiring, [library.dtype(array) for array in given], np.iscomplexobj([alpha or 0, beta or 0]))

    def ready(array: Array) -> Array:
        return array if type_name(array) == dtype.name and library.is_usable(array) else library.copy(array, dtype)

    left, right = given[:2]
    kernel = tensor_kernel(library, left, right, dtype, split_floats=split_floats) if semiring == "plus_times" else None
    if kernel is None:
        kernel, left, right = getattr(library.space, semiring), ready(left), ready(right)
    if out is None:
        rows, columns = left.shape[-2 if mode_a[:1] in "Nn" else -1], right.shape[-1 if mode_b[:1] in "Nn" else -2]
        product = library.empty((*(left.shape[:-2] or right.shape[:-2]), rows, columns), dtype)
        beta = None
    elif not hasattr(out, "shape") or not np.can_cast(dtype, library.dtype(given[2]), "same_kind"):
        raise TypeError(f"out must be an array that can hold {dtype}")
    elif isinstance(given[2], np.ndarray) and not given[2].flags.writeable:
        raise ValueError("out is read-only")
    else:
        product = ready(given[2])
    if max(left.ndim, right.ndim) > product.ndim:
        raise ValueError("out must be a batch, as a factor is")
    if product.ndim == 3:
        left, right = (
            x if x.ndim == 3 else library.xp.broadcast_to(x, (len(product), *x.shape)) for x in (left, right)
        )

    one, zero = (1, 0) if semiring == "plus_times" else (0, np.iinfo(dtype).max if dtype.kind == "i" else np.inf)
    scalars = [np.asarray(own if x is None else x).item() for x, own in ((alpha, one), (beta, zero))]
    arguments = (mode_a, mode_b, scalars[0], *map(library.to_core, (left, right)), scalars[1], library.to_core(product))
    settings = (library.stream, (workspace or Workspace())._for(library), 1, 1, np.empty((0, 2)), None, False, None)
    _worker.run(lambda: kernel(library.space.Call(*settings), *arguments))
    if out is not None and product is not given[2]:
        given[2][...] = product
    return product if out is None else out
