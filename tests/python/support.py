"""What the tests share."""

import contextlib
import subprocess
import sys
from pathlib import Path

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
