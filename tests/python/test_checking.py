"""The sanitizer knows each array's size."""

import ctypes

import numpy as np
import pytest

import gantry
from support import KERNELS, raises


@pytest.fixture(scope="module")
def checked():
    return gantry.device("cpu", check="full")


@pytest.fixture(scope="module")
def saxpy(checked):
    return gantry.load(KERNELS / "basics.c", checked).saxpy


@pytest.fixture(params=["NumPy's", "Gantry's"])
def whole(request, checked):
    array = np.ones(16, np.float32) if request.param == "NumPy's" else np.asarray(checked.allocate(16, "float32"))
    array[:] = 1
    return array


def overrun(argument):
    return raises(gantry.CheckError, "out_of_bounds", rf"past the end of argument {argument} \(16 bytes\)")


def test_an_overrun_of_a_view_is_found(saxpy, whole):
    with overrun(2):
        saxpy(1.0, np.ones(8, np.float32), whole[:4], range=8)
    with overrun(1):
        saxpy(1.0, gantry.as_untyped(whole[:4]), np.ones(8, np.float32), range=8)
    assert (whole[4:] == 1).all()


def test_views_of_one_buffer_give_no_false_finding(saxpy, whole):
    for x, y in (whole[:8], whole[8:]), (whole[8:], whole[:8]), (whole[:10], whole[8:]), (whole, whole[8:]):
        saxpy(0.0, x, y, range=8)
    saxpy(1.0, ctypes.c_void_p(whole.ctypes.data), whole[8:], range=8)
    assert whole.tolist() == [1] * 8 + [2] * 8


def test_a_graph_keeps_the_sizes(checked, saxpy, whole):
    graph = checked.create_graph()
    node = graph.add_launch(saxpy, 1.0, np.ones(8, np.float32), whole[:4], range=8)
    with overrun(2):
        graph.replay()
    graph.set_argument(node, "y", whole[:8])
    graph.replay()
    graph.set_argument(node, "x", whole[12:])
    with overrun(1):
        graph.replay()


def test_a_view_is_tuned(saxpy, whole):
    saxpy.tune(1.0, whole[:8], whole[8:], range=8, budget=0.01, store=False)
    assert (whole == 1).all()
