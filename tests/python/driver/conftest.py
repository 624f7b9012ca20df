import pytest

import gantry
from support import KERNELS

from . import stand_ins


@pytest.fixture(scope="module")
def saxpy():
    return gantry.load(KERNELS / "basics.c").saxpy


@pytest.fixture(scope="module")
def spare_queues(saxpy):
    return [saxpy.device.create_queue() for _ in range(2)]


@pytest.fixture
def stream(spare_queues):
    return spare_queues[0].native


@pytest.fixture
def other_stream(spare_queues):
    return spare_queues[1].native


@pytest.fixture(autouse=True)
def audit(saxpy, spare_queues):
    from .spy import spy

    stand_ins.current.clear()
    stand_ins.recorded_streams.clear()
    spy.spy_forget()
    yield
    assert spy.spy_misuse() == b""
