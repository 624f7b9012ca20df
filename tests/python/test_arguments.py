"""Scalars, structs and host arrays as arguments."""

import array
import ctypes
import sys

import numpy as np
import pytest

import gantry
from support import OnlyDLPack, mismatch, raises

INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
POINT = np.dtype([("x", "f4"), ("y", "f4"), ("Oz", "f4")])


@pytest.mark.parametrize("end", ["min", "max"])
def test_integers_arrive_at_the_ends_of_their_ranges(types, end):
    values, out = [getattr(np.iinfo(kind), end) for kind in INTEGERS], np.zeros(8, np.int64)
    types.integers(*values, out, range=1)
    assert [*out[:7].tolist(), int(out.view(np.uint64)[7])] == values


@pytest.mark.parametrize("index", range(8))
def test_integers_past_their_ranges_are_refused(types, index):
    limits = np.iinfo(INTEGERS[index])
    for value in limits.min - 1, limits.max + 1, -(2**70), 2**70:
        values = [value if i == index else 0 for i in range(8)]
        with mismatch(rf"argument {index} \('\w+'\) of kernel 'integers' is {value}, which doesn't fit {limits.dtype}"):
            types.integers(*values, np.zeros(8, np.int64), range=1)


def test_numbers_of_other_types_are_converted(types):
    integers, floats = np.zeros(8, np.int64), np.zeros(2)
    types.integers(True, np.True_, np.int64(-3), np.uint8(4), 5, 6, np.int8(-7), 8, integers, range=1)
    assert integers.tolist() == [1, 1, -3, 4, 5, 6, -7, 8]
    types.floats(0.1, np.float32(0.1), floats, range=1)
    assert floats.tolist() == [float(np.float32(0.1))] * 2
    types.floats(float("-inf"), 2**53 - 1, floats, range=1)
    assert floats.tolist() == [float("-inf"), 2**53 - 1]


def test_what_is_no_such_number_is_refused(types):
    with mismatch(r"\('i8'\).* converts to int8, not float"):
        types.integers(1.0, *[0] * 7, np.zeros(8, np.int64), range=1)
    for value in "1", None, 1j, np.zeros(3):
        with mismatch(r"\('f32'\).* converts to float32"):
            types.floats(value, 0, np.zeros(2), range=1)
    for value in 1e39, 10**400:
        with mismatch(r"\('f32'\).* doesn't fit float32"):
            types.floats(value, 0, np.zeros(2), range=1)


def test_many_arguments(types):
    out = np.zeros(1, np.int32)
    types.many(*range(17), out, range=1)
    assert out[0] == sum(range(16)) + 1600


class Point(ctypes.Structure):
    _fields_ = [(name, ctypes.c_float) for name in "xyz"]


@pytest.mark.parametrize("by", [Point(1, 2, 3), np.array((1, 2, 3), POINT), bytes(Point(1, 2, 3))])
def test_structs(types, by):
    for points in np.zeros(2, POINT), np.zeros((2, 3), np.float32), (Point * 2)():
        types.move(by, points, range=2)
        assert np.frombuffer(points, np.float32).tolist() == [1, 2, 3] * 2


def test_structs_of_another_size_are_refused(types):
    with mismatch(r"\('by'\).* has 8 bytes, but the kernel takes a value of 12"):
        types.move(bytes(8), np.zeros(2, POINT), range=2)
    with mismatch(r"\('points'\).* array of float64, but the kernel takes structs of 12 bytes"):
        types.move(Point(), np.zeros((2, 3)), range=2)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        (
            [("x", "f4"), ("y", "i4"), ("z", "f4")],
            "has int32 'y' at byte 4, but the kernel's struct has float32 'y' at",
        ),
        ([("a", "f8"), ("b", "f4")], "has float64 'a' at byte 0"),
        ([("y", "f4"), ("x", "f4"), ("z", "f4")], "has float32 'y' at byte 0, but .* 'y' at byte 4"),
        ([("a", "V2"), ("b", "f4"), ("c", "V6")], "has float32 'b' at byte 2"),
    ],
)
def test_records_with_other_fields_are_refused(types, fields, complaint):
    wrong, right = np.zeros(2, fields), np.zeros(2, POINT)
    for _ in range(2):
        types.move(right[0], right, range=2)
        for points in wrong, memoryview(wrong):
            with mismatch(rf"\('points'\) .*{complaint}"):
                types.move(right[0], points, range=2)
        with mismatch(rf"\('by'\) .*{complaint}"):
            types.move(wrong[0], right, range=2)
    types.move(gantry.as_untyped(wrong[0]), gantry.as_untyped(wrong), range=2)


def test_numbers_of_a_type_that_no_field_has_are_refused(types):
    with mismatch(r"\('points'\).* holds int32, but the kernel's struct has no such field"):
        types.move(Point(), np.zeros((2, 3), np.int32), range=2)
    with mismatch(r"\('by'\).* holds int32"):
        types.move(np.ones(3, np.int32), np.zeros(2, POINT), range=2)


def body_type(mass=ctypes.c_double, **options):
    fields = [("kind", ctypes.c_bool), ("mass", mass), ("at", Point * 2), ("trail", ctypes.c_void_p)]
    return type("Body", (ctypes.Structure,), {"_fields_": fields, **options})


def test_padded_and_nested_structs(types):
    flat = np.dtype([("kind", "i1"), ("mass", "f8"), ("at", "c8", 3), ("trail", "u8")], align=True)
    padded = np.dtype([("kind", "u1"), ("pad", "u1", 7), ("mass", "f8"), ("at", POINT, 2), ("trail", "i8")])
    own = body_type()(mass=2)
    for bodies in np.zeros(2, flat), np.zeros(2, padded), (body_type() * 2)():
        types.weigh(own, bodies, range=2)
        assert np.frombuffer(bodies, flat)["mass"].tolist() == [2, 2]
    with mismatch(r"\('own'\).* has int64 'mass' at byte 8, but the kernel's struct has float64 'mass'"):
        types.weigh(body_type(ctypes.c_int64)(), np.zeros(2, flat), range=2)
    with mismatch(r"\('bodies'\).* has int64 'mass'"):
        types.weigh(own, (body_type(ctypes.c_int64, _pack_=8, _layout_="ms") * 2)(), range=2)


def test_an_array_is_taken_through_the_protocol_that_works(basics):
    class BrokenInterface(OnlyDLPack):
        @property
        def __cuda_array_interface__(self):
            raise RuntimeError("it is not on a GPU")

    y = np.zeros(2, np.float32)
    basics.saxpy(3.0, np.ones(2, np.float32), BrokenInterface(y), range=2)
    assert y.tolist() == [3, 3]


def test_arrays_are_not_copied(types):
    whole, out = np.zeros((4, 5), np.complex64), np.zeros(1, np.uint64)
    for given in whole[1:], OnlyDLPack(whole[1:]), memoryview(whole)[1:], ctypes.c_void_p(whole[1:].ctypes.data):
        types.address(given, out, range=1)
        assert out[0] == whole.ctypes.data + 40
    types.address(None, out, range=1)
    assert out[0] == 0


def test_any_buffer_is_an_array(basics, types):
    y, flags, raw = array.array("f", [1, 1]), np.zeros(2, bool), bytearray(2)
    basics.saxpy(2, (ctypes.c_float * 2)(1, 2), y, range=2)
    types.set_bytes(flags, range=1)
    types.set_bytes(raw, range=1)
    assert (y.tolist(), flags.tolist(), raw) == ([3, 5], [True, False], b"\1\0")


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack])
@pytest.mark.parametrize(
    ("y", "complaint"),
    [
        (np.zeros(4), "is an array of float64, but the kernel takes float32"),
        (np.zeros(4, np.int32), "is an array of int32, but"),
        (np.zeros(8, np.float32)[::2], "is not contiguous in C order"),
        (np.zeros(4, np.float32)[::-1], "is not contiguous"),
        (np.zeros((2, 2), np.float32).T, "is not contiguous"),
        (np.frombuffer(bytes(16), np.float32), "is read-only, but would be written"),
        (np.zeros(17, np.uint8)[1:].view(np.float32), "is not aligned"),
        (np.zeros(4, ">f4"), "can't be used as an array: .*(big-endian|byte order)"),
        (np.zeros(4, object), "can't be used as an array"),
        (np.zeros(4, "datetime64[s]"), "can't be used as an array"),
    ],
)
def test_a_wrong_array_is_named(basics, wrap, y, complaint):
    with mismatch(rf"argument 2 \('y'\) of kernel 'saxpy' .*{complaint}"):
        basics.saxpy(1.0, np.ones(4, np.float32), wrap(y), range=4)


@pytest.mark.parametrize("x", [[1.0], 4096, "x"])
def test_what_is_no_array_is_named(basics, x):
    with mismatch(rf"argument 1 \('x'\).* \({type(x).__name__}\) can't be used as an array: it has none of"):
        basics.saxpy(1.0, x, np.zeros(1, np.float32), range=1)


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack])
def test_a_read_only_array_may_be_read(basics, wrap):
    x, y = np.frombuffer(np.ones(4, np.float32).tobytes(), np.float32), np.zeros((4, 1, 9), np.float32)[0, :, :4]
    basics.saxpy(3.0, wrap(x), wrap(y), range=4)
    assert y.tolist() == [[3] * 4]


def test_a_library_from_before_dlpack_1(basics):
    y = np.zeros(2, np.float32)
    old = OnlyDLPack(y)
    old.__dlpack__ = lambda stream=None: y.__dlpack__()
    basics.saxpy(3.0, np.ones(2, np.float32), old, range=2)
    assert y.tolist() == [3, 3]


def test_an_array_on_another_device_is_named(basics):
    class OnGpu:
        def __init__(self):
            self.__cuda_array_interface__ = {"shape": (4,), "typestr": "<f4", "data": (1 << 40, False), "version": 3}

    with raises(
        gantry.ArgumentError, "wrong_device", r"\('y'\) of kernel 'saxpy' is on cuda, but the kernel is on cpu"
    ):
        basics.saxpy(1.0, np.ones(4, np.float32), OnGpu(), range=4)


def test_calls_leave_reference_counts_alone(basics):
    x, y, wrong = np.ones(4, np.float32), np.zeros(4, np.float32), np.zeros(4)
    kernel = basics.saxpy
    before = [sys.getrefcount(each) for each in (x, y, wrong, kernel, kernel.device)]
    for wrap in np.asarray, OnlyDLPack:
        kernel(1.0, wrap(x), wrap(y), range=4)
        kernel.plan(1.0, wrap(x), wrap(y), range=4)
        with pytest.raises(gantry.ArgumentError):
            kernel(1.0, wrap(x), wrap(wrong), range=4)
    assert [sys.getrefcount(each) for each in (x, y, wrong, kernel, kernel.device)] == before
