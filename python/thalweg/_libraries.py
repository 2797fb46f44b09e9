"""The little that differs between NumPy, CuPy and PyTorch. Neither of the latter two is imported here."""

import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _core, _worker

Array: TypeAlias = Any


class NumPy:
    """One library's arrays on one device, and the stream that was current when this was made."""

    def __init__(self) -> None:
        self.xp: Any = np
        self.space = _core.host
        self.stream = 0

    def adopt(self, name: str, given: Any) -> Array:
        """`given` as an array of this library, in a type that NumPy has. It shares its memory if it can."""
        return self.share(name, given)

    def share(self, name: str, given: Any) -> Array:
        """The same in its own type, which `dtype` may only approximate."""
        if is_on_gpu(given):
            raise TypeError(f"{name} is on a GPU, but the first array is not")
        return np.asarray(given)

    def dtype(self, array: Array) -> np.dtype[Any]:
        dtype: np.dtype[Any] = array.dtype
        return dtype

    def strides(self, array: Array) -> tuple[int, ...]:
        return tuple(array.strides)

    def is_usable(self, array: Array, *, to_write: bool = False) -> bool:
        """Whether a kernel can take its memory as it is."""
        # Kokkos aligns a complex number to its whole size.
        is_aligned = all(offset % array.itemsize == 0 for offset in (*array.strides, array.ctypes.data))
        return bool(is_aligned and array.dtype.isnative and (array.flags.writeable or not to_write))

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self.xp.empty(shape, dtype)

    def copy(self, array: Array, dtype: DTypeLike) -> Array:
        return array.astype(dtype)

    def from_host(self, array: Array) -> Array:
        return self.xp.asarray(array)

    def to_host(self, array: Array) -> Any:
        """A copy in NumPy."""
        return np.array(array)

    def to_core(self, array: Array) -> Any:
        return array

    def from_core(self, shared: Any) -> Array:
        return np.asarray(shared)


class Gpu(NumPy):
    """CuPy, and the base of PyTorch."""

    def __init__(self, xp: Any, device: int, stream: Any, handle: int) -> None:
        if _core.cuda is None:
            raise TypeError("an array is on a GPU, but this thalweg was built without CUDA")
        if device != (own := _worker.run(_core.cuda.device)):
            raise ValueError(f"an array is on GPU {device}, but thalweg runs on GPU {own}; set KOKKOS_DEVICE_ID")
        self.xp = xp
        self.space = _core.cuda
        self.device = device
        self.owner_of_stream = stream
        # A thread's own default stream, 2, would mean another on the worker. The legacy one keeps in step with it.
        self.stream = handle if handle > 2 else 0

    def share(self, name: str, given: Any) -> Array:
        if not is_on_gpu(given) or given.__dlpack_device__()[1] != self.device:
            raise TypeError(f"{name} is not on GPU {self.device}, as the first array is")
        is_own = is_instance(given, "cupy", "ndarray") == (self.xp.__name__ == "cupy")
        return given if is_own else self.xp.from_dlpack(given)

    def is_usable(self, array: Array, *, to_write: bool = False) -> bool:
        return True

    def to_host(self, array: Array) -> Any:
        return array.get()

    def to_core(self, array: Array) -> Any:
        return array.__dlpack__(stream=-1)  # the call runs on the array's own stream, so nothing need wait

    def from_core(self, shared: Any) -> Array:
        return self.xp.from_dlpack(shared)


class Torch(Gpu):
    def adopt(self, name: str, given: Any) -> Array:
        tensor = self.share(name, given)
        return tensor.float() if tensor.dtype == self.xp.bfloat16 else tensor

    def share(self, name: str, given: Any) -> Array:
        return super().share(name, given).detach().resolve_conj().resolve_neg()

    def dtype(self, array: Array) -> np.dtype[Any]:
        return np.dtype(np.float32 if array.dtype == self.xp.bfloat16 else type_name(array))

    def strides(self, array: Array) -> tuple[int, ...]:
        return tuple(array.stride())

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return self.xp.empty(shape, dtype=getattr(self.xp, np.dtype(dtype).name), device=self.device)

    def copy(self, array: Array, dtype: DTypeLike) -> Array:
        return array.to(getattr(self.xp, np.dtype(dtype).name), copy=True)

    def from_host(self, array: Array) -> Array:
        return self.xp.asarray(array, device=self.device)

    def to_host(self, array: Array) -> Any:
        return array.cpu().numpy()


def type_name(array: Array) -> str:
    return str(array.dtype).removeprefix("torch.")


def is_instance(given: Any, module: str, name: str) -> bool:
    """As isinstance, for a type of a module that the user may not have."""
    return isinstance(given, getattr(sys.modules.get(module), name, ()))


def is_on_gpu(given: Any) -> bool:
    return is_instance(given, "cupy", "ndarray") or (is_instance(given, "torch", "Tensor") and given.is_cuda)


def library_of(array: Any) -> NumPy:
    if not is_on_gpu(array):
        return NumPy()
    if is_instance(array, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        stream = cupy.cuda.get_current_stream(array.device.id)
        return Gpu(cupy, array.device.id, stream, stream.ptr)
    torch = sys.modules["torch"]
    stream = torch.cuda.current_stream(array.device)
    return Torch(torch, array.device.index, stream, stream.cuda_stream)
