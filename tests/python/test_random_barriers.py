import pytest

from random_barriers import find_differences


@pytest.mark.parametrize("seed", range(20))
def test_split_kernels_give_the_bits_that_fibers_do(seed):
    assert "".join(find_differences(seed)) == ""
