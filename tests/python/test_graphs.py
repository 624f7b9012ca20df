"""Graphs."""

import gc
import weakref

import numpy as np
import pytest

import gantry
from support import mismatch, raises


def test_a_replay_does_all_in_order(basics, cpu):
    x, y, result = np.arange(4, dtype=np.float32), np.zeros(4, np.float32), np.zeros(4, np.float32)
    graph = cpu.create_graph()
    graph.add_fill(y, 1)
    node = graph.add_launch(basics.saxpy, 2.0, x, y, range=4)
    graph.add_copy(result, y)
    assert not y.any()
    graph.replay()
    assert result.tolist() == [1, 3, 5, 7]
    graph.set_argument(node, "a", 3)
    graph.set_argument(node, 1, np.ones(4, np.float32))
    graph.replay()
    assert result.tolist() == [4] * 4


def test_a_replaced_array_lives_until_its_replay_is_done(basics, cpu, queue, gate):
    x, y = np.ones(1, np.float32), np.zeros(1, np.float32)
    alive, graph = weakref.ref(x), cpu.create_graph()
    node = graph.add_launch(basics.gated_copy, gate.flags, x, y, range=1)
    del x
    graph.replay(queue)
    graph.set_argument(node, "from", np.zeros(1, np.float32))
    gc.collect()
    assert alive() is not None
    gate.open()
    queue.wait()
    assert (alive(), y[0]) == (None, 1)


def test_a_graph_refuses_what_a_queue_does(basics, cpu):
    graph, data = cpu.create_graph(), np.zeros(8, np.uint32)
    with raises(gantry.RefusedError, "missing_scratch", "reverse"):
        graph.add_launch(basics.reverse, data, range=8)
    with raises(gantry.ArgumentError, "wrong_device", "the queue belongs to .*cpu:h100"):
        cpu.create_graph(gantry.device("cpu:h100").create_queue())
    with pytest.raises(TypeError, match="takes no queue"):
        graph.add_launch(basics.reverse, data, range=8, queue=cpu.create_queue())
    with pytest.raises(TypeError, match=r"takes a gantry\.Kernel"):
        graph.add_launch(data)
    node = graph.add_launch(basics.reverse, data, range=8, scratch_bytes_per_item=4)
    with mismatch(r"\('data'\).* array of float64"):
        graph.set_argument(node, 0, np.zeros(8))
    for absent in 1, -1, "tile":
        with mismatch("has no argument"):
            graph.set_argument(node, absent, data)
    with raises(gantry.UsageError, "invalid_argument", "no launch 9"):
        graph.set_argument(9, 0, data)
