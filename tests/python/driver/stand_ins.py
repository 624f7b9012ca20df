"""Stand-ins for CuPy and for PyTorch on a GPU, with the names that the binding uses. gpu/ tests the real ones."""

import ctypes
import math
from types import SimpleNamespace

import numpy as np

CUDA = 2
ADDRESS = 1 << 40
# A capsule keeps no copy of its name.
EXCHANGE_NAME, TENSOR_NAME = b"dlpack_exchange_api", b"dltensor_versioned"


class Stream:
    """Gives a handle that it doesn't own, as an ExternalStream does."""

    def __init__(self, handle):
        self.ptr = self.cuda_stream = self.stream_id = handle

    def __cuda_stream__(self):
        return 0, self.ptr


class TorchStream(Stream):
    """One of PyTorch's pool."""

    def __init__(self, handle):
        super().__init__(handle)
        self.stream_id = 3


def external_stream(stream_ptr, device):
    return Stream(stream_ptr)


class CupyStream(Stream):
    pass


# Each library's current stream on each device: a handle of one of its own, or a Stream.
current = {}
cupy_streams = {}


def current_stream(library, device):
    stream = current.get((library, device), 0)
    if isinstance(stream, Stream):
        return stream
    return TorchStream(stream) if library == "torch" else cupy_streams.setdefault(stream, CupyStream(stream))


def field(name):
    return property(lambda self: self.fields[name])


class MemoryPointer:
    ptr, device_id = field("ptr"), field("device_id")

    def __init__(self, **fields):
        self.fields = fields


class CupyArray:
    data, dtype, size, _c_contiguous = field("data"), field("dtype"), field("size"), field("contiguous")

    def __init__(self, shape=(4,), dtype="float32", address=ADDRESS, device=0, contiguous=True):
        pointer = MemoryPointer(ptr=address, device_id=device)
        self.shape, self.device = shape, device
        self.fields = {"data": pointer, "dtype": np.dtype(dtype), "size": math.prod(shape), "contiguous": contiguous}
        self.address, self.interface_reads = address, 0

    @property
    def __cuda_array_interface__(self):
        self.interface_reads += 1
        stream = current_stream("cupy", self.device).ptr or 1
        return {"shape": self.shape, "typestr": self.dtype.str, "data": (self.address, False), "stream": stream}

    def __dlpack_device__(self):
        return CUDA, self.device


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


class DLManagedTensorVersioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context_and_deleter", ctypes.c_void_p * 2),
        ("flags", ctypes.c_uint64),
        ("tensor", DLTensor),
    )


# These have no deleter, so they live for good.
exported = []


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(ctypes.c_void_p))
def export_owned(array, out):
    exported.append(array.managed)
    out[0] = ctypes.addressof(array.managed)
    return 0


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(DLTensor))
def export_borrowed(array, out):
    out[0] = array.managed.tensor
    return 0


@ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p))
def get_stream(_, device, out):
    out[0] = current_stream("torch", device).ptr
    return 0


def capsule(contents, name):
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return prototype(("PyCapsule_New", ctypes.pythonapi))(ctypes.addressof(contents), name, None)


def address_of(function):
    return ctypes.cast(function, ctypes.c_void_p).value


EXCHANGE = (ctypes.c_uint64 * 7)(1, 0, 0, address_of(export_owned), 0, *map(address_of, (export_borrowed, get_stream)))


class Floats:
    def __init__(self, address=ADDRESS, device=0, read_only=False):
        self.shape = (ctypes.c_int64 * 1)(4)
        tensor = DLTensor(address - 16, (CUDA, device), 1, 2, 32, 1, self.shape, None, 16)
        self.managed = DLManagedTensorVersioned((1, 0), flags=read_only, tensor=tensor)


class Exchanged(Floats):
    """Of an unknown library that has the exchange interface."""

    __dlpack_c_exchange_api__ = capsule(EXCHANGE, EXCHANGE_NAME)


class Exported(Floats):
    """Of a library with no current stream, as JAX is."""

    def __dlpack__(self, *, max_version, copy):
        exported.append(self.managed)
        return capsule(self.managed, TENSOR_NAME)

    def __dlpack_device__(self):
        return tuple(self.managed.tensor.device)


recorded_streams = []


class Storage:
    def resizable(self):
        return True


class Tensor(Exchanged):
    """test_pytorch.py has real ones."""

    def __init__(self, *args, **keywords):
        super().__init__(*args, **keywords)
        self.storage = Storage()

    def is_neg(self):
        return False

    def untyped_storage(self):
        return self.storage

    def record_stream(self, stream):
        recorded_streams.append(stream.cuda_stream)


CUPY_CUDA = SimpleNamespace(
    MemoryPointer=MemoryPointer,
    Stream=CupyStream,
    get_current_stream=lambda device: current_stream("cupy", device),
    runtime=SimpleNamespace(is_hip=False),
)
TORCH_CUDA = SimpleNamespace(
    Stream=TorchStream,
    ExternalStream=external_stream,
    current_stream=lambda device: current_stream("torch", device),
    is_initialized=lambda: True,
)
TORCH_C = SimpleNamespace(_cuda_getCurrentRawStream=lambda device: current_stream("torch", device).ptr)
MODULES = {
    "cupy": SimpleNamespace(ndarray=CupyArray, cuda=CUPY_CUDA),
    "torch": SimpleNamespace(Tensor=Tensor, cuda=TORCH_CUDA, _C=TORCH_C, version=SimpleNamespace(hip=None)),
    "torch.cuda": TORCH_CUDA,
    "gantry._pytorch": SimpleNamespace(
        find_internals=lambda tensor: (b"", 0),
        locate=lambda tensor: (0, 16),
        raise_version=lambda tensor: None,
    ),
}
