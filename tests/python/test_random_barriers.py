import pytest

from random_barriers import find_differences


@pytest.mark.parametrize("seed", range(20))
def test_split_kernels_give_the_bits_that_fibers_do(seed):
    # Optimising takes most of the time, and can show only a false promise that items are independent.
    assert "".join(find_differences(seed, "-O3" if seed < 2 else "-O0")) == ""
