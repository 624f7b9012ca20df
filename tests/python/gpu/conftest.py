import pytest

import gantry
from support import KERNELS


@pytest.fixture(scope="session", autouse=True)
def gpu():
    try:
        return gantry.device("cuda:0")
    except gantry.NotFoundError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def basics(gpu):
    return gantry.load(KERNELS / "basics.c")


@pytest.fixture(scope="session")
def torch(gpu):
    module = pytest.importorskip("torch", reason="PyTorch isn't installed")
    if not module.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return module


@pytest.fixture(scope="session")
def cupy(gpu):
    return pytest.importorskip("cupy", reason="CuPy isn't installed")
