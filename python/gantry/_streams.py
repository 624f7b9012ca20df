"""Other libraries' streams."""

import sys
from typing import Any

from ._arrays import CUDA, ROCM

Place = tuple[int, int]  # DLPack's type of device, and its index


def stream_handle(stream: Any) -> Any:
    if hasattr(stream, "__cuda_stream__"):
        return stream.__cuda_stream__()[1]
    library = type(stream).__module__.partition(".")[0]
    handle = getattr(stream, {"torch": "cuda_stream", "cupy": "ptr"}.get(library, ""), None)
    if handle is None or not hasattr(stream, "wait_event"):
        raise TypeError(f"expected a gantry.Queue or a stream, not {type(stream).__name__}")
    return handle


def _pytorch_on(place: Place) -> Any:
    """Asking for a stream would start a PyTorch that hasn't used a GPU."""
    torch = sys.modules.get("torch")
    return (
        torch if torch and torch.cuda.is_initialized() and place[0] == (ROCM if torch.version.hip else CUDA) else None
    )


def _cupy_on(place: Place) -> Any:
    cupy = sys.modules.get("cupy")
    return cupy if cupy and place[0] == (ROCM if cupy.cuda.runtime.is_hip else CUDA) else None


def current_handles(place: Place) -> list[int]:
    """PyTorch's and CuPy's current streams, but for the default one."""
    torch, cupy = _pytorch_on(place), _cupy_on(place)
    handles = [
        torch._C._cuda_getCurrentRawStream(place[1]) if torch else 0,
        cupy.cuda.get_current_stream(place[1]).ptr if cupy else 0,
    ]
    return [handle for handle in handles if handle not in (0, 1)]


def find_owner(handle: int, place: Place, given: Any) -> tuple[object, bool]:
    """An object that keeps the stream alive, or None; and whether that is PyTorch's, which destroys none of its own."""
    if torch := _pytorch_on(place):
        for stream in given, torch.cuda.current_stream(place[1]):
            # An external stream's id is its handle.
            if isinstance(stream, torch.cuda.Stream) and stream.cuda_stream == handle != stream.stream_id:
                return stream, True
    if cupy := _cupy_on(place):
        for stream in given, cupy.cuda.get_current_stream(place[1]):
            is_own = isinstance(stream, cupy.cuda.Stream) and getattr(stream, "_foreign_stream_ref", None) is None
            if is_own and stream.ptr == handle:
                return stream, False
    return None, False
