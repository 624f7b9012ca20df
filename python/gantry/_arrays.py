"""The protocols of arrays that only Python can speak. The compiled part tries its quicker ways first."""

import contextlib
import math
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

# DLPack's types of device.
_CPU, CUDA, ROCM, _CUDA_MANAGED = 1, 2, 10, 13
_HAVE_STREAMS = (CUDA, ROCM, _CUDA_MANAGED)
_DEFAULT_STREAM = 0
_NO_ORDERING = -1


class Memory(NamedTuple):
    address: int
    bytes: int
    row_bytes: int
    element: tuple[str, int]  # NumPy's kind, and the size
    place: tuple[int, int]
    contiguous: bool


class Export(NamedTuple):
    memory: object  # a Memory, a memoryview or a DLPack capsule
    read_only: bool
    stream: int | None  # after whose work the array is ready
    stream_is_current: bool  # the library will order its later work on it too


def export(array: Any) -> Export:
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    if torch and isinstance(array, torch.Tensor) and array.is_cuda:
        # Before 2.10 it has no exchange interface.
        stream = torch.cuda.current_stream(array.device).cuda_stream
        with torch.cuda.device(array.device):
            return Export(array.detach().__dlpack__(stream=_NO_ORDERING), False, stream, True)
    if torch and isinstance(array, torch.Tensor):
        return _from_dlpack(array.detach(), read_only=False)
    if jax and isinstance(array, jax.Array):
        return _from_dlpack(array, read_only=True)  # immutable, which its capsule doesn't say
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(array, numpy.ndarray) and _holds_bfloat16(array.dtype):
        return _from_numpy(array)
    if numpy and isinstance(array, numpy.generic) and _holds_bfloat16(array.dtype):
        return Export(memoryview(numpy.array(array).view(f"V{array.itemsize}")), True, None, False)
    return _from_either_protocol(array)


def _holds_bfloat16(dtype: Any) -> bool:
    item = dtype.base
    return item.name == "bfloat16" or any(_holds_bfloat16(item[name]) for name in item.names or ())


def _from_numpy(array: Any) -> Export:
    """Neither the buffer protocol nor NumPy's DLPack has the bfloat16 of ml_dtypes."""
    row_bytes = math.prod(array.shape[-1:]) * array.itemsize
    element, flags = describe_dtype(array.dtype), array.flags
    memory = Memory(array.ctypes.data, array.nbytes, row_bytes, element, (_CPU, 0), flags.c_contiguous)
    return Export(memory, not flags.writeable, None, False)


def _from_either_protocol(array: Any) -> Export:
    """A library may have both, and raise from one that can't describe this array. Only the interface has a stream."""
    has_dlpack = hasattr(array, "__dlpack__")
    try:
        interface = getattr(array, "__cuda_array_interface__", None)
    except Exception:
        if not has_dlpack:
            raise
        interface = None
    if interface is None and not has_dlpack:
        raise TypeError("it has none of the buffer protocol, DLPack and the CUDA array interface")
    if interface is None:
        return _from_dlpack(array, read_only=False)
    if has_dlpack and interface.get("stream") is None:
        with contextlib.suppress(Exception):
            return _from_dlpack(array, read_only=interface["data"][1])
    return _from_interface(array, interface)


def _from_dlpack(array: Any, read_only: bool) -> Export:
    """With no stream named, the array's library makes it ready on the default one."""
    try:
        capsule = array.__dlpack__(max_version=(1, 0), copy=False)
    except TypeError:
        capsule = array.__dlpack__()
    has_streams = array.__dlpack_device__()[0] in _HAVE_STREAMS
    return Export(capsule, read_only, _DEFAULT_STREAM if has_streams else None, False)


def _from_interface(array: Any, interface: Mapping[str, Any]) -> Export:
    order, kind, size = interface["typestr"][0], interface["typestr"][1], int(interface["typestr"][2:].split("[")[0])
    if order == ">":
        raise ValueError("it is big-endian")
    if interface.get("mask") is not None:
        raise ValueError("it has a mask")
    shape, (address, read_only) = interface["shape"], interface["data"]
    memory = Memory(
        address or 0,
        math.prod(shape) * size,
        math.prod(shape[-1:]) * size,
        (kind, size),
        _place_of(array),
        _is_contiguous(shape, interface.get("strides"), size),
    )
    return Export(memory, read_only, interface.get("stream"), True)


def _place_of(array: Any) -> Any:
    with contextlib.suppress(Exception):
        return array.__dlpack_device__()
    return CUDA, -1


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...] | None, size: int) -> bool:
    if strides is None or 0 in shape:
        return True
    return all(shape[i] == 1 or stride == size * math.prod(shape[i + 1 :]) for i, stride in enumerate(strides))


def describe_dtype(dtype: Any) -> tuple[str, int]:
    if not dtype.isnative:
        raise ValueError("it is big-endian")
    return "E" if dtype.name == "bfloat16" else dtype.kind, dtype.itemsize


def dtype_name(dtype: object) -> str:
    """Gives "float32" for that, numpy.float32, its dtype or torch.float32."""
    return dtype.__name__ if isinstance(dtype, type) else str(dtype).removeprefix("torch.")
