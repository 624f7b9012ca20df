"""PyTorch's storage, versions and streams, and CuPy's streams, on an NVIDIA GPU."""

import ctypes
import gc
import weakref

import numpy as np
import pytest

import gantry
import gantry._pytorch
from support import KERNELS, mismatch, raises

SIZE = 1024
# These make slow_copy take about a tenth of a second.
STEPS = 5_000_000


@pytest.fixture(autouse=True)
def settled(torch):
    """Dropping an earlier test's program or array waits for the device, and so for the work that should be pending."""
    torch.cuda.synchronize()
    gc.collect()


def ones_and_zeros(torch):
    pair = torch.ones(SIZE).cuda(), torch.zeros(SIZE).cuda()
    torch.cuda.synchronize()
    return pair


def address(tensor):
    return ctypes.c_void_p(tensor.data_ptr())


def test_this_pytorch_is_laid_out_as_expected(torch):
    internals = gantry._pytorch.find_internals(torch.ones(1).cuda())
    assert all(internals)


@pytest.mark.parametrize("where", ["current stream", "chosen stream", "queue"])
@pytest.mark.parametrize("is_parameter", [False, True])
def test_replaced_data_is_not_reused_early(basics, gpu, torch, where, is_parameter):
    (x, y), side, queue = ones_and_zeros(torch), torch.cuda.Stream(), gpu.create_queue()
    x = torch.nn.Parameter(x) if is_parameter else x
    old, other = x.data_ptr(), torch.empty(SIZE, device="cuda")
    if where == "current stream":
        with torch.cuda.stream(side):
            basics.slow_copy(STEPS, x, y, range=SIZE)
    else:
        basics.slow_copy(STEPS, x, y, range=SIZE, queue=queue if where == "queue" else side)
    x.data = other
    later = [torch.empty(SIZE, device="cuda") for _ in range(8)]
    assert old not in [each.data_ptr() for each in later]
    queue.wait()
    side.synchronize()
    assert y.tolist() == [1] * SIZE


@pytest.mark.parametrize("where", ["queue", "wrapped stream", "CuPy's stream"])
@pytest.mark.parametrize("size", [0, 64 * SIZE])
def test_a_tensor_is_resized_under_a_queues_work(basics, gpu, torch, cupy, where, size):
    (x, y), stream = ones_and_zeros(torch), cupy.cuda.Stream(non_blocking=True)
    queue = {"queue": gpu.create_queue(), "wrapped stream": gpu.wrap_stream(stream), "CuPy's stream": stream}[where]
    old = x.data_ptr()
    basics.slow_copy(STEPS, x, y, range=SIZE, queue=queue)
    x.untyped_storage().resize_(size)
    later = [torch.empty(SIZE, device="cuda") for _ in range(8)]
    assert old not in [each.data_ptr() for each in later]
    torch.cuda.synchronize()
    assert y.tolist() == [1] * SIZE


def test_a_queue_may_be_dropped_before_its_tensors(basics, gpu, torch):
    (x, y), queue = ones_and_zeros(torch), gpu.create_queue()
    basics.saxpy(1.0, x, y, range=SIZE, queue=queue)
    stream = queue.native
    del queue, x
    torch.cuda.empty_cache()
    assert (y.tolist(), gpu.create_queue().native) == ([1] * SIZE, stream)


def test_page_locked_memory_is_kept_for_a_copy(basics, gpu, torch):
    (x, y), (_, z), queue = ones_and_zeros(torch), ones_and_zeros(torch), gpu.create_queue()
    source = torch.ones(SIZE, pin_memory=True)
    old = source.data_ptr()
    basics.slow_copy(STEPS, x, y, range=SIZE, queue=queue)
    queue.copy(z, source)
    assert source.is_pinned()
    source.untyped_storage().resize_(0)
    later = [torch.zeros(SIZE, pin_memory=True) for _ in range(8)]
    assert old not in [each.data_ptr() for each in later]
    queue.wait()
    assert z.tolist() == [1] * SIZE


def test_a_tensor_whose_storage_was_emptied_is_refused(basics, torch):
    x, y = ones_and_zeros(torch)
    part = x[4:]
    x.untyped_storage().resize_(0)
    with mismatch("no memory|storage that has only 0"):
        basics.saxpy(1.0, part, y, range=4)


def test_a_replay_refuses_a_module_that_was_converted(basics, gpu, torch):
    layer, graph = torch.nn.Linear(4, 4).cuda(), gpu.create_graph()
    graph.add_launch(basics.saxpy, 1.0, layer.bias, layer.weight, range=4)
    graph.replay()
    layer.double()
    with mismatch("has been moved"):
        graph.replay()


def test_memory_that_pytorch_borrowed_is_not_reused_early(basics, torch, cupy):
    lent, (_, y), side = cupy.asarray(np.ones(SIZE, "f4")), ones_and_zeros(torch), torch.cuda.Stream()
    x, old = torch.from_dlpack(lent), lent.data.ptr
    with torch.cuda.stream(side):
        basics.slow_copy(STEPS, x, y, range=SIZE)
    del x, lent
    later = [cupy.empty(SIZE, "f4") for _ in range(8)]
    assert old not in [each.data.ptr for each in later]
    side.synchronize()
    assert y.tolist() == [1] * SIZE


def test_autograd_sees_a_write(basics, torch):
    x = torch.ones(SIZE).cuda().requires_grad_()
    read, written = x.exp(), x.exp()
    basics.saxpy(1.0, read, written, range=SIZE)
    read.sum().backward()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        written.sum().backward()


@pytest.mark.parametrize("is_parameter", [False, True])
def test_tensors_are_swapped_after_a_launch(basics, torch, is_parameter):
    x, y = (torch.nn.Parameter(each) if is_parameter else each for each in ones_and_zeros(torch))
    basics.saxpy(2.0, x, y, range=SIZE)
    torch.utils.swap_tensors(x, y)
    basics.saxpy(2.0, x, y, range=SIZE)
    assert y.tolist() == [5] * SIZE


def test_a_lazily_negated_tensor_is_refused(basics, torch):
    x, y = ones_and_zeros(torch)
    with mismatch("lazily negated"):
        basics.saxpy(1.0, torch._neg_view(x), y, range=SIZE)


def test_bare_addresses_are_captured(basics, torch):
    (x, y), graph = ones_and_zeros(torch), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        basics.saxpy(2.0, address(x), address(y), range=SIZE)
    assert y.tolist() == [0] * SIZE
    graph.replay()
    graph.replay()
    assert y.tolist() == [4] * SIZE


def test_bare_addresses_follow_pytorchs_side_stream(basics, torch):
    (x, y), (_, z) = ones_and_zeros(torch), ones_and_zeros(torch)
    with torch.cuda.stream(torch.cuda.Stream()):
        basics.slow_copy(STEPS, x, y, range=SIZE)
        basics.saxpy(1.0, address(y), address(z), range=SIZE)
        assert z.tolist() == [1] * SIZE


def test_gantrys_own_arrays_are_captured_by_cupy(basics, gpu, cupy):
    own, queue, result = gpu.allocate(SIZE, "float32"), gpu.create_queue(), np.zeros(SIZE, "f4")
    queue.fill(own, 1)
    queue.wait()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        basics.saxpy(1.0, own, own, range=SIZE)
        graph = stream.end_capture()
        graph.launch()
        graph.launch()
        stream.synchronize()
    queue.copy(result, own)
    queue.wait()
    assert result.tolist() == [4] * SIZE


def test_cupys_streams_are_let_go(basics, cupy):
    x, y, streams = cupy.asarray(np.ones(SIZE, "f4")), cupy.asarray(np.zeros(SIZE, "f4")), []
    cupy.cuda.Device().synchronize()
    for _ in range(50):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            basics.saxpy(1.0, x, y, range=SIZE)
            basics.saxpy(1.0, x, y, range=SIZE)
            stream.synchronize()
        streams.append(weakref.ref(stream))
    del stream
    for _ in range(2):
        gc.collect()
        cupy.cuda.Device().synchronize()
    gc.collect()
    assert ([each() for each in streams], y.tolist()) == ([None] * 50, [100] * SIZE)


def test_an_external_stream_may_be_destroyed_before_its_tensors(basics, gpu, torch):
    (x, y), queue = ones_and_zeros(torch), gpu.create_queue()
    with torch.cuda.stream(torch.cuda.ExternalStream(queue.native)):
        basics.saxpy(1.0, x, y, range=SIZE)
        basics.saxpy(1.0, x, y, range=SIZE)
    queue.wait()
    del queue, x
    gc.collect()
    torch.cuda.empty_cache()
    assert y.tolist() == [2] * SIZE


def test_the_sanitizer_knows_a_tensors_size(torch):
    saxpy = gantry.load(KERNELS / "basics.c", gantry.device("cuda:0", check="full")).saxpy
    x, whole = ones_and_zeros(torch)
    with raises(gantry.CheckError, "out_of_bounds", r"past the end of argument 2 \(16 bytes\)"):
        saxpy(1.0, x, whole[:4], range=8)
    assert whole[4:].tolist() == [0] * (SIZE - 4)
    for first, second in (x[:8], x[8:16]), (x[9:17], x[1:9]), (x, x[8:16]):
        saxpy(0.0, first, second, range=8)
