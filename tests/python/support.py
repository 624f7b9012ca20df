"""What the tests share."""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import gantry

KERNELS = Path(__file__).parent / "kernels"


@contextlib.contextmanager
def raises(kind, reason, pattern):
    with pytest.raises(kind, match=pattern) as caught:
        yield caught
    assert caught.value.reason == reason


def mismatch(pattern):
    return raises(gantry.ArgumentError, "argument_mismatch", pattern)


def run_python(script, **options):
    """Gives the output of a script in a fresh process, which must exit quietly."""
    prelude = f"import gantry, numpy as np\nbasics = gantry.load({str(KERNELS / 'basics.c')!r}, 'cpu')\n"
    result = subprocess.run([sys.executable, "-c", prelude + script], capture_output=True, text=True, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


class OnlyDLPack:
    """Hides an array's other protocols."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


class Gate:
    """Holds up gated_copy."""

    def __init__(self):
        self.flags = np.zeros(2, np.uint32)

    def open(self):
        self.flags[0] = 1

    def open_once_reached(self):
        while not self.flags[1]:
            time.sleep(0.001)
        time.sleep(0.05)
        self.open()
