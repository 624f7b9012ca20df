"""The compiled part's way into PyTorch, whose methods cost several times what a launch can spare."""

import contextlib
import ctypes
import sys
from typing import Any, NamedTuple

# In the order of pytorch_functions in src/pytorch.h. The first are of PyTorch's stable C interface.
_FUNCTIONS = (
    "aoti_torch_get_dtype",
    "aoti_torch_get_device_type",
    "aoti_torch_get_device_index",
    "aoti_torch_get_dim",
    "aoti_torch_get_numel",
    "aoti_torch_is_contiguous",
    "aoti_torch_get_data_ptr",
    "aoti_torch_get_storage_offset",
    "aoti_torch_get_storage_size",
    "_ZNK3c1010TensorImpl11has_storageEv",
    "_ZN2at6native6is_negERKNS_6TensorE",
    "_ZN5torch8autograd4impl15version_counterERKN2at6TensorE",
    "_ZN5torch8autograd4impl12bump_versionERKN2at6TensorE",
)
# Of c10::StorageImpl's `data_ptr_`, after its virtual table and its counts.
_MEMORY_OFFSET = 16


class Internals(NamedTuple):
    """Each is false unless this PyTorch is seen to be laid out as expected."""

    functions: bytes  # their addresses; each takes what follows a tensor's header as a Python object
    memory_offset: int  # of a pytorch_memory, from a storage's `_cdata`


def _find_functions(torch: Any, tensor: Any) -> bytes:
    library = ctypes.CDLL(torch._C.__file__)
    follows_header = ctypes.c_void_p.from_address(id(tensor) + object.__basicsize__).value == tensor._cdata
    if not follows_header or not all(hasattr(library, name) for name in _FUNCTIONS):
        return b""
    return b"".join(bytes(ctypes.cast(library[name], ctypes.c_void_p)) for name in _FUNCTIONS)


def _find_memory_offset(torch: Any) -> int:
    """Ordinary memory's context is its address, and the only other word of the three is the deleter."""
    storage = torch.UntypedStorage(1, device="cpu")
    address, _, context = (ctypes.c_void_p * 3).from_address(storage._cdata + _MEMORY_OFFSET)
    return _MEMORY_OFFSET if address == context == storage.data_ptr() else 0


def find_internals(tensor: Any) -> Internals:
    torch = sys.modules["torch"]
    return Internals(_find_functions(torch, tensor), _find_memory_offset(torch))


def locate(tensor: Any) -> tuple[int, int]:
    """Without those functions: its offset in elements, and its storage's bytes."""
    return tensor.storage_offset(), tensor.untyped_storage().nbytes()


def raise_version(tensor: Any) -> None:
    """Without those functions. A tensor from inference mode has no version, even once it is given other data."""
    with contextlib.suppress(RuntimeError):
        sys.modules["torch"].autograd.graph.increment_version(tensor)
