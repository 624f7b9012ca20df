"""The CUDA test driver, which runs no kernel but records each call and launch."""

import contextlib
import ctypes
import itertools
import os
import struct

import pytest

if "GANTRY_TEST_SPY" not in os.environ:
    pytest.skip("the test driver takes a process of its own, which CTest gives it", allow_module_level=True)

spy = ctypes.CDLL(os.environ["GANTRY_TEST_SPY"])
spy.spy_call.restype = spy.spy_misuse.restype = ctypes.c_char_p
spy.spy_launch.restype = ctypes.c_void_p
spy.spy_set_devices(2)
spy.spy_create_stream.restype = ctypes.c_void_p

# Where a portable kernel's own arguments begin.
HEADER_BYTES = 96


def calls():
    return [name.decode() for name in itertools.takewhile(bool, map(spy.spy_call, itertools.count()))]


def launches(layout=f"{HEADER_BYTES}xf4xQQ"):
    """The stream and the arguments of each."""
    found, stream = [], ctypes.c_void_p()
    while arguments := spy.spy_launch(len(found), ctypes.byref(stream)):
        found.append((stream.value or 0, *struct.unpack(layout, ctypes.string_at(arguments, struct.calcsize(layout)))))
    return found


def streams_used():
    return [launch[0] for launch in launches()]


@contextlib.contextmanager
def capture(stream):
    """Leaves the graph in the value, for replay()."""
    graph = ctypes.c_void_p()
    assert spy.cuStreamBeginCapture_v2(ctypes.c_void_p(stream), 0) == 0
    try:
        yield graph
    finally:
        assert spy.cuStreamEndCapture(ctypes.c_void_p(stream), ctypes.byref(graph)) == 0
