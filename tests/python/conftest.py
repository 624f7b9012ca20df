"""Fixtures, and skips in the form that CTest and scripts/run-tests read."""

import gc

import pytest

import gantry
from support import KERNELS, Gate

SKIPPED_STATUS = 77


@pytest.fixture(scope="session")
def cpu():
    return gantry.device("cpu")


@pytest.fixture(scope="session")
def basics(cpu):
    return gantry.load(KERNELS / "basics.c", cpu)


@pytest.fixture(scope="session")
def types(cpu):
    return gantry.load(KERNELS / "types.c", cpu)


@pytest.fixture
def queue(cpu):
    return cpu.create_queue()


@pytest.fixture
def gate(queue):
    # Dropping an earlier test's program or array would wait for the kernel that the gate holds up.
    gc.collect()
    gate = Gate()
    yield gate
    gate.open()


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("skipped", [])
    for reason in sorted({report.longrepr[2].removeprefix("Skipped: ") for report in reports}):
        terminalreporter.write_line(f"skipped: {reason}")


def pytest_sessionfinish(session):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats.keys()
    if outcomes & {"passed", "failed", "error", "skipped"} == {"skipped"}:
        session.exitstatus = SKIPPED_STATUS
