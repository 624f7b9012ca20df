"""Queues, events, and how long arrays live."""

import ctypes
import gc
import threading
import time
import weakref

import numpy as np
import pytest

from support import OnlyDLPack, mismatch, run_python

PATIENCE = 60


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack])
@pytest.mark.parametrize("wait", ["queue", "event"])
def test_arrays_live_until_their_work_is_done(basics, queue, gate, wrap, wait):
    x, y = np.full(4, 7, np.float32), np.zeros(4, np.float32)
    alive = weakref.ref(x)
    basics.gated_copy(gate.flags, wrap(x), y, range=4, queue=queue)
    del x
    for _ in range(200):
        basics.mark(np.zeros(64, np.int32), range=1, queue=queue)
    event = queue.record_event()
    gc.collect()
    assert alive() is not None
    assert not event.is_complete()
    gate.open()
    (queue if wait == "queue" else event).wait()
    assert alive() is None
    assert y.tolist() == [7] * 4


def test_finished_arrays_are_dropped_without_a_wait(basics, queue):
    grid = np.zeros(64, np.int32)
    alive, deadline = weakref.ref(grid), time.monotonic() + PATIENCE
    basics.mark(grid, range=1, queue=queue)
    del grid
    while alive() is not None and time.monotonic() < deadline:
        gc.collect()
    assert alive() is None


def test_the_host_cannot_fill_memory_by_running_ahead(basics, cpu, queue, gate):
    # These are never touched, so they take no memory.
    size, y = cpu.info.memory_bytes // 16 // 4, np.zeros(1, np.float32)
    threading.Thread(target=gate.open_once_reached).start()
    for _ in range(4):
        basics.gated_copy(gate.flags, np.zeros(size, np.float32), y, range=1, queue=queue)
    assert gate.flags[0]


def test_a_buffer_in_use_cannot_be_resized(basics, types, queue, gate):
    raw = bytearray(4)
    basics.gated_copy(gate.flags, np.zeros(1, np.float32), np.zeros(1, np.float32), range=1, queue=queue)
    types.set_bytes(raw, range=4, queue=queue)
    with pytest.raises(BufferError):
        raw.clear()


@pytest.mark.parametrize("way", ["launch", "queue", "event", "elapsed", "release", "free"])
def test_waits_release_the_gil(way):
    script = f"""
import threading, time
flags, x, y = np.zeros(2, np.uint32), np.ones(1, np.float32), np.zeros(1, np.float32)
def open_gate():
    while not flags[1]:
        time.sleep(0.001)
    time.sleep(0.1)
    flags[0] = 1
threading.Thread(target=open_gate).start()
queue, memory = basics.device.create_queue(), basics.device.allocate(1, "int8")
basics.gated_copy(flags, x, y, range=1, queue=None if {way!r} == "launch" else queue)
match {way!r}:
    case "queue": queue.wait()
    case "event": queue.record_event().wait()
    case "elapsed": queue.record_event().seconds_since(queue.record_event())
    case "release": del queue
    case "free": del memory
print(y[0])
"""
    assert run_python(script, timeout=PATIENCE) == "1.0\n"


def test_one_queue_follows_another(basics, cpu, queue, gate):
    x, y, z, follower = np.ones(1, np.float32), np.zeros(1, np.float32), np.zeros(1, np.float32), cpu.create_queue()
    start = queue.record_event()
    start.wait()
    basics.gated_copy(gate.flags, x, y, range=1, queue=queue)
    follower.follow_event(queue.record_event())
    follower.copy(z, y)
    gate.open_once_reached()
    assert 0.05 <= follower.record_event().seconds_since(start) < PATIENCE
    assert z[0] == 1


def test_threads_launch_at_once(basics, queue):
    def work(grid, chosen):
        for _ in range(300):
            basics.mark(grid, range=64, queue=chosen)

    grids = [np.zeros(64, np.int32) for _ in range(4)]
    threads = [threading.Thread(target=work, args=(grid, queue if i % 2 else None)) for i, grid in enumerate(grids)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    queue.wait()
    assert (np.array(grids) == 300).all()


@pytest.mark.parametrize(
    ("dtype", "value"), [("int8", -3), ("uint64", 2**63), ("float16", 1.5), ("float64", 0.1), ("bool", True)]
)
def test_fills(queue, dtype, value):
    array = np.zeros(5, dtype)
    queue.fill(array[:4], value)
    queue.wait()
    assert array.tolist() == [value] * 4 + [0]


@pytest.mark.parametrize(
    ("value", "bits"),
    [
        (-2, 0xC000),
        (1 + 2**-8, 0x3F80),
        (1 + 3 * 2**-8, 0x3F82),
        (1 + 2**-8 + 2**-40, 0x3F81),
        (1 + 3 * 2**-8 - 2**-40, 0x3F81),
        (2**-133, 1),
        (float("-inf"), 0xFF80),
        (float("nan"), 0x7FC0),
    ],
)
def test_a_bfloat16_is_rounded_once(queue, cpu, value, bits):
    array = cpu.allocate(1, "bfloat16")
    queue.fill(array, value)
    queue.wait()
    assert ctypes.c_uint16.from_address(array.address).value == bits


def test_a_fill_takes_an_elements_bytes(queue):
    array = np.zeros(2, np.complex128)
    queue.fill(array, np.complex128(1 + 2j).tobytes())
    queue.wait()
    assert array.tolist() == [1 + 2j] * 2


def test_wrong_transfers_are_refused(queue):
    with mismatch("the source is an array of int64, but the destination one of float64"):
        queue.copy(np.zeros(2), np.zeros(2, np.int64))
    with mismatch("the source has 24 bytes, but the destination 16"):
        queue.copy(np.zeros(2), np.zeros(3))
    with mismatch("the destination is read-only"):
        queue.copy(b"ab", b"cd")
    with mismatch("the value is 256, which doesn't fit uint8"):
        queue.fill(bytearray(2), 256)
    with mismatch("the value has 3 bytes"):
        queue.fill(np.zeros(2), b"abc")


def test_exit_with_work_queued():
    script = """
queue = basics.device.create_queue()
for _ in range(50):
    basics.saxpy(1.0, np.ones(1 << 20, np.float32), np.ones(1 << 20, np.float32), range=1 << 20, queue=queue)
print("queued")
"""
    assert run_python(script, timeout=PATIENCE) == "queued\n"


@pytest.mark.parametrize(
    "wait",
    [
        "basics.gated_copy(flag, x, x, range=1)",
        "basics.gated_copy(flag, x, x, range=1, queue=queue); queue.wait()",
        "basics.gated_copy(flag, x, x, range=1, queue=queue); queue.record_event().wait()",
    ],
)
def test_ctrl_c_interrupts_a_wait_and_the_arrays_are_held(wait):
    script = f"""
import os, signal, threading, time, weakref
signal.signal(signal.SIGINT, signal.default_int_handler)
queue = gantry.device("cpu").create_queue()
flag, x = np.zeros(2, np.uint32), np.zeros(1, np.float32)
held = weakref.ref(flag)

def interrupt():
    while not held()[1]:
        time.sleep(0.01)
    time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGINT)

thread = threading.Thread(target=interrupt)
thread.start()
try:
    {wait}
except KeyboardInterrupt:
    print("interrupted")
thread.join()
del flag
held()[0] = 1
"""
    assert run_python(script, timeout=300) == "interrupted\n"
