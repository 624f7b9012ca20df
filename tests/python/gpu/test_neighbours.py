"""Gantry beside PyTorch, CuPy and JAX on an NVIDIA GPU."""

import gc
import sys

import numpy as np
import pytest

import gantry
from support import KERNELS, OnlyDLPack, mismatch, raises

SIZE = 1024
# These make slow_copy take about a tenth of a second.
STEPS = 5_000_000


@pytest.fixture
def no_slow_path(monkeypatch):
    monkeypatch.delattr("gantry._arrays.export")


# This is first in the file, so that nothing has been launched before it.
def test_the_first_launch_ever_is_captured(torch):
    x, y, counts = torch.ones(SIZE).cuda(), torch.zeros(SIZE).cuda(), torch.zeros(2, dtype=torch.uint32).cuda()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        program = gantry.load(KERNELS / "basics.c")
        program.saxpy(2.0, x + 1, y, range=SIZE)
        program.census(counts, groups=100, group_size=64, cooperative=True)
    del program
    gc.collect()
    assert not y.cpu().any()
    graph.replay()
    assert counts.tolist() == [6400, 6400]
    graph.replay()
    assert y.tolist() == [8] * SIZE


def test_pytorchs_event_outlasts_a_launch(basics, torch):
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    x, y, side = torch.ones(SIZE).cuda(), torch.zeros(SIZE).cuda(), torch.cuda.Stream()
    start.record()
    end.record()
    basics.slow_copy(STEPS, x, y, range=SIZE)
    end.record()
    side.wait_event(end)
    with torch.cuda.stream(side):
        assert y.tolist() == [1] * SIZE
    assert start.elapsed_time(end) > 10


def test_pytorch_on_a_side_stream(basics, torch, no_slow_path):
    with torch.cuda.stream(torch.cuda.Stream()):
        x, y = torch.nn.Parameter(torch.ones(SIZE).cuda()), torch.zeros(SIZE).cuda()
        basics.slow_copy(STEPS, x, y, range=SIZE)
        assert not torch.cuda.current_stream().query()
        assert y.tolist() == [1] * SIZE
        with mismatch(r"\('y'\).* array of float64"):
            basics.saxpy(1.0, x, torch.zeros(SIZE).double().cuda(), range=SIZE)
        with raises(gantry.ArgumentError, "wrong_device", r"\('y'\).* is on cpu"):
            basics.saxpy(1.0, x, y.cpu(), range=SIZE)


def test_cupy_on_a_side_stream(basics, cupy, no_slow_path):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, y = cupy.asarray(np.arange(SIZE + 1, dtype="f4"))[1:], cupy.zeros(SIZE, "f4")
        basics.slow_copy(STEPS, x, y, range=SIZE)
        assert not stream.done
        assert y.tolist() == list(range(1, SIZE + 1))
        with mismatch(r"\('y'\).* array of float64"):
            basics.saxpy(1.0, x, cupy.empty(SIZE), range=SIZE)
        with mismatch(r"\('y'\).* not contiguous"):
            basics.saxpy(1.0, x, y[::2], range=2)


def test_a_dropped_tensors_memory_is_not_reused_early(basics, torch):
    x, y, side = torch.ones(SIZE).cuda(), torch.zeros(SIZE).cuda(), torch.cuda.Stream()
    address, references = x.data_ptr(), sys.getrefcount(x)
    with torch.cuda.stream(side):
        basics.slow_copy(STEPS, x, y, range=SIZE)
    assert sys.getrefcount(x) == references, "PyTorch's allocator keeps it, not a reference"
    del x
    later = [torch.empty(SIZE, device="cuda") for _ in range(8)]
    assert address not in [each.data_ptr() for each in later]
    side.synchronize()
    assert y.tolist() == [1] * SIZE


def test_a_dropped_cupy_arrays_memory_is_not_reused_early(basics, cupy):
    x, y = cupy.asarray(np.ones(SIZE, "f4")), cupy.zeros(SIZE, "f4")
    address = x.data.ptr
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as side:
        basics.slow_copy(100 * STEPS, x, y, range=SIZE)  # it must outlast a collection
    del x
    gc.collect()
    later = [cupy.empty(SIZE, "f4") for _ in range(8)]
    assert not side.done
    assert address not in [each.data.ptr for each in later]
    side.synchronize()
    assert y.tolist() == [1] * SIZE


def test_two_libraries_streams_are_ordered(basics, torch, cupy):
    x, z, y = torch.ones(SIZE).cuda(), torch.zeros(SIZE).cuda(), cupy.zeros(SIZE, "f4")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        basics.slow_copy(STEPS, x, y, range=SIZE)
        basics.slow_copy(STEPS, y, z, range=SIZE)
        assert z.tolist() == [1] * SIZE


def test_cupy_captures_a_launch(basics, cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, y = cupy.asarray(np.ones(1 << 24, "f4")), cupy.zeros(1 << 24, "f4")
        stream.begin_capture()
        basics.saxpy(2.0, x, y, range=len(x))
        graph = stream.end_capture()
        graph.launch()
        assert y[-1:].tolist() == [2]


def test_the_slower_protocols(basics, torch, cupy):
    class OnlyInterface:
        def __init__(self, array):
            self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__

    class WithoutExchange(torch.Tensor):
        __dlpack_c_exchange_api__ = None

    x, y = torch.ones(SIZE).cuda(), cupy.zeros(SIZE, "f4")
    for wrap in OnlyDLPack, OnlyInterface:
        basics.saxpy(1.0, wrap(x), wrap(y), range=SIZE)
    basics.saxpy(1.0, x.as_subclass(WithoutExchange), y, range=SIZE)
    assert y.tolist() == [3] * SIZE


def test_a_graph_a_queue_and_the_tuner(basics, gpu, torch):
    x, y, queue, graph = torch.ones(SIZE).cuda(), gpu.allocate(SIZE, "float32"), gpu.create_queue(), gpu.create_graph()
    queue.fill(y, 1)
    basics.saxpy(2.0, x, y, range=SIZE, queue=queue)
    queue.wait()
    borrowed = torch.from_dlpack(y)
    graph.add_launch(basics.saxpy.tune(1.0, y, x, range=SIZE, budget=0.05, store=False), 1.0, x, borrowed, range=SIZE)
    graph.replay()
    assert borrowed.tolist() == [4] * SIZE


def test_the_sanitizer_raises_from_the_launch(torch):
    device = gantry.device("cuda:0", check="guards")
    set_bytes, data = gantry.load(KERNELS / "types.c", device).set_bytes, device.allocate(10, "uint8")
    with raises(gantry.CheckError, "out_of_bounds", "set_bytes"):
        set_bytes(torch.from_dlpack(data), range=11)


def test_a_native_kernel(torch):
    x, y = torch.ones(1000).cuda(), torch.zeros(1000).cuda()
    gantry.load(KERNELS / "native.cu").affine(2, 0.5, -3, 10, x, y, 1000, range=1000, checks_bounds=True)
    assert y.tolist() == [9.5] * 1000


def test_numpy_arrays_stay_on_the_cpu(basics):
    y = np.ones(4, np.float32)
    basics.saxpy(2.0, y.copy(), y, range=4)
    assert y.tolist() == [3] * 4


def test_a_jax_array_is_read_and_never_written(basics, torch, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax", reason="JAX isn't installed")
    if jax.default_backend() != "gpu":
        pytest.skip("this JAX has no CUDA")
    x = jax.device_put(np.arange(SIZE, dtype="f4"))
    with torch.cuda.stream(torch.cuda.Stream()):
        y = torch.zeros(SIZE).cuda()
        basics.saxpy(1.0, x, y, range=SIZE)
        assert y.tolist() == list(range(SIZE))
    with mismatch(r"\('y'\).* is read-only"):
        basics.saxpy(1.0, y, x, range=SIZE)
