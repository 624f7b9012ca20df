"""Plans and the other queries."""

import numpy as np
import pytest

import gantry
from support import KERNELS, mismatch, raises


@pytest.fixture(scope="module")
def h100():
    return gantry.load(KERNELS / "basics.c", "cpu:h100")


def test_a_plan_is_what_the_launch_does(h100):
    out = np.zeros(6, np.uint64)
    h100.shape(out, range=(96, 10))
    plan = h100.shape.plan(range=(96, 10))
    assert out.tolist() == [*plan.groups, 1, *plan.group_size, 1]
    assert h100.shape.suggest_group_size(range=(96, 10)) == plan.group_size


def test_a_plan_prints_as_a_table(h100):
    assert str(h100.reverse.plan(range=1024, group_size=256, scratch_bytes=65536)).splitlines() == [
        "reverse on cpu:h100",
        "  range             1024",
        "  groups            4",
        "  group size        256",
        "  scratch           65536 bytes for each group",
        "  runs as           split loops over the items",
        "  resident groups   396, limited by local_memory",
        "    threads         ####                             1056",
        "    groups          ################                 4224",
        "    local_memory    ##                               396",
        "    barriers        ################################ 8448",
    ]


def test_a_tall_grid_is_folded(h100):
    plan = h100.shape.plan(groups=(1, 100_000), group_size=1)
    assert (plan.folded, plan.hardware_groups) == (True, (100_000,))
    assert "100000, folded, in 1 pass" in str(plan)


def test_residency_needs_no_extent(h100):
    plan = h100.census.plan(group_size=(32, 32))
    assert (plan.range, plan.group_size, plan.max_cooperative_groups) == ((), (32, 32), 264)
    assert h100.census.max_cooperative_groups(group_size=1024) == 264


def test_a_model_has_only_facts(h100):
    plan = h100.device.create_model(registers=128).plan(group_size=256)
    assert (plan.max_cooperative_groups, plan.limited_by) == (264, "registers")


def test_the_largest_extents(h100):
    assert h100.device.max_groups(3).size == (2**31 - 1, 65535, 65535)
    assert h100.saxpy.max_range(offset=5) == gantry.ExtentLimit((2**64 - 6,), 2**64 - 6)
    assert h100.census.max_groups(dimensions=2, group_size=1024, cooperative=True).total == 264
    with raises(gantry.UsageError, "invalid_argument", "dimensions"):
        h100.saxpy.max_groups(dimensions=4)


def test_a_plan_is_refused_as_its_launch_is(h100):
    with raises(gantry.RefusedError, "group_too_large", "1024"):
        h100.shape.plan(groups=1, group_size=2048)
    with mismatch("'out'"):
        h100.shape.plan(np.zeros(6), groups=1)
