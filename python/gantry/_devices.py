"""The process's open devices."""

import os
from typing import Literal, get_args

from . import _core
from ._core import Device
from ._errors import index_of

Check = Literal["off", "guards", "full"]

# Objects of two handles can't be mixed, so each device has one for each way of checking it.
_open: dict[tuple[str, str], Device] = {}
_answers: dict[tuple[str | None, ...], Device] = {}
os.register_at_fork(after_in_child=_open.clear)
os.register_at_fork(after_in_child=_answers.clear)


def device(name: str | None = None, *, check: Check | None = None) -> Device:
    """Gives "cuda:0", "cpu", "cpu:h100" and so on. With no name: $GANTRY_DEVICE, else the best GPU, else the CPU.

    `check` turns on the sanitizer, and by default follows $GANTRY_CHECK. Equal calls give the same object.
    """
    question = (name, check, os.environ.get("GANTRY_DEVICE"), os.environ.get("GANTRY_CHECK"))
    if question not in _answers:
        opened = _core.open_device(name, index_of(check, (None, *get_args(Check)), "check"))
        _answers[question] = _open.setdefault((opened.name, opened.info.check), opened)
    return _answers[question]


def as_device(chosen: Device | str | None) -> Device:
    return chosen if isinstance(chosen, Device) else device(chosen)
