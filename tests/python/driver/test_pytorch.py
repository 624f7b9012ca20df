"""Real tensors of the host, which claim to be on the CUDA test driver's device."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

from . import stand_ins
from .spy import calls, capture, spy, streams_used
from .stand_ins import current, recorded_streams

torch = pytest.importorskip("torch", reason="needs PyTorch")

Export = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(stand_ins.DLTensor))
get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
Exchange = type(stand_ins.EXCHANGE)
real_export = Export(
    Exchange.from_address(get_pointer(torch.Tensor.__dlpack_c_exchange_api__, stand_ins.EXCHANGE_NAME))[5]
)


@Export
def export_as_on_gpu(tensor, out):
    real_export(tensor, out)
    out[0].device[0] = stand_ins.CUDA
    return 0


EXCHANGE = Exchange(*stand_ins.EXCHANGE)
EXCHANGE[5] = stand_ins.address_of(export_as_on_gpu)


@pytest.fixture(scope="module", autouse=True)
def on_gpu():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.Tensor, "__dlpack_c_exchange_api__", stand_ins.capsule(EXCHANGE, stand_ins.EXCHANGE_NAME))
        patch.setattr(torch.Tensor, "record_stream", stand_ins.Tensor.record_stream)
        for name, value in vars(stand_ins.TORCH_CUDA).items():
            patch.setattr(torch.cuda, name, value)
        yield


@pytest.mark.parametrize("wrap", [torch.Tensor.detach, torch.nn.Parameter])
def test_a_tensor_can_be_swapped_after_a_launch(saxpy, stream, wrap):
    current["torch", 0] = stream
    x, y = wrap(torch.ones(4)), wrap(torch.zeros(4))
    saxpy(2.0, x, x, range=4)
    torch.utils.swap_tensors(x, y)
    saxpy(2.0, x, x, range=4)
    assert recorded_streams == [stream] * 2


@pytest.mark.parametrize("wrap", [torch.Tensor.detach, torch.nn.Parameter])
def test_the_allocator_is_told_of_each_storage_that_a_tensor_has(saxpy, stream, wrap):
    current["torch", 0] = stream
    x = wrap(torch.ones(4))
    for count in range(1, 20):
        saxpy(2.0, x, x, range=4)
        saxpy(2.0, x, x, range=4)
        assert len(recorded_streams) == count
        # The new memory is often at the old address.
        x.data = torch.ones(0)
        x.data = torch.ones(4)


def test_a_graphs_tensors_are_told_once_each(saxpy, stream):
    current["torch", 0] = stream
    tensors, graph = [torch.ones(4) for _ in range(40)], saxpy.device.create_graph()
    for x in tensors:
        graph.add_launch(saxpy, 2.0, tensors[0], x, range=4)
    graph.replay()
    graph.replay()
    assert (recorded_streams, {*streams_used()}) == ([stream] * 40, {stream})


def test_memory_that_pytorch_borrowed_is_held(saxpy, stream):
    current["torch", 0], array = stream, np.ones(4, np.float32)
    x, alive = torch.from_dlpack(array), weakref.ref(array)
    gc.disable()
    saxpy(2.0, x, x, range=4)
    del x, array
    held = alive() is not None
    gc.enable()
    assert held


def test_the_allocator_is_told_of_a_chosen_stream_of_pytorchs(saxpy, other_stream):
    x = torch.ones(4)
    saxpy(2.0, x, x, range=4, queue=stand_ins.TorchStream(other_stream))
    x.resize_(1000)
    assert recorded_streams == [other_stream]


def test_a_queue_that_the_allocator_knows_leaves_its_stream_to_the_next(saxpy):
    x, queue = torch.ones(4), saxpy.device.create_queue()
    stream = queue.native
    saxpy(2.0, x, x, range=4, queue=queue)
    x.resize_(1000)
    for _ in range(2):
        del queue
        queue = saxpy.device.create_queue()
        assert queue.native == stream
    assert (recorded_streams, "cuStreamDestroy_v2" in calls()) == ([stream], False)


def test_the_allocator_is_told_again_of_a_storage_that_was_emptied(saxpy):
    x, queue = torch.ones(4), saxpy.device.create_queue()
    for _ in range(20):
        saxpy(2.0, x, x, range=4, queue=queue)
        queue.wait()
        x.untyped_storage().resize_(0).resize_(16)
    assert recorded_streams == [queue.native] * 20


def test_a_follower_stands_in_for_a_stream_that_may_be_destroyed(saxpy, stream):
    x, queue = torch.ones(4), saxpy.device.wrap_stream(stream)
    with capture(stream):
        saxpy(2.0, x, x, range=4, queue=queue)
    assert recorded_streams == []
    spy.spy_forget()
    saxpy(2.0, x, x, range=4, queue=queue)
    (follower,) = recorded_streams
    assert follower not in (0, stream)
    after_launch = [name for name in calls() if "Launch" in name or name == "cuStreamWaitEvent"]
    assert after_launch[-1] == "cuStreamWaitEvent"
    del queue
    assert saxpy.device.create_queue().native == follower
