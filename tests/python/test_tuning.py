"""The tuner."""

import numpy as np
import pytest

import gantry
from support import KERNELS, raises

SIZE = 4096


@pytest.fixture
def arrays(monkeypatch, tmp_path):
    monkeypatch.setenv("GANTRY_TUNING_DIR", str(tmp_path))
    return np.frombuffer(np.ones(SIZE, np.float32).tobytes(), np.float32), np.ones(SIZE, np.float32)


def test_tuning_restores_the_arrays_and_stores_its_result(basics, arrays):
    trials = []
    tuned = basics.saxpy.tune(2.0, *arrays, range=SIZE, budget=0.05, on_trial=trials.append)
    assert (arrays[1] == 1).all()
    assert (trials[0].candidate, trials[0].outcome) == (0, "timed")
    assert (tuned.tuning.stored, gantry.tuning_info().entries, basics.saxpy.tuning) == (True, 1, None)
    assert tuned.plan(range=SIZE).group_size == tuned.tuning.group_size
    tuned(2.0, *arrays, range=SIZE)
    assert (arrays[1] == 3).all()
    assert basics.saxpy.tune(2.0, *arrays, range=SIZE, budget=0.05).tuning.candidates_tried == 0
    assert basics.saxpy.tune(2.0, *arrays, range=SIZE, budget=0.05, again=True).tuning.candidates_tried > 0


def test_defines_that_change_the_result_never_win(arrays):
    trials, kernel = [], gantry.load(KERNELS / "basics.c", "cpu", defines={"FACTOR": 1}).saxpy

    def stop_at_disagreement(trial):
        trials.append(trial)
        return trial.outcome == "disagreed"

    choices = {"FACTOR": [1, 2]}
    tuned = kernel.tune(2.0, *arrays, range=SIZE, budget=60, define_choices=choices, on_trial=stop_at_disagreement)
    assert (trials[-1].outcome, trials[-1].defines) == ("disagreed", {"FACTOR": "2"})
    assert tuned.tuning.defines.get("FACTOR") != "2"


def test_an_exception_ends_the_search(basics, arrays):
    with pytest.raises(ZeroDivisionError):
        basics.saxpy.tune(2.0, *arrays, range=SIZE, on_trial=lambda trial: 1 / 0)
    assert (arrays[1] == 1).all()
    assert gantry.tuning_info().entries == 0


def test_wrong_options_are_refused(basics, arrays):
    with raises(gantry.UsageError, "invalid_argument", "budget must be"):
        basics.saxpy.tune(2.0, *arrays, range=SIZE, budget=-1)
    with pytest.raises(TypeError, match="define_choices takes"):
        basics.saxpy.tune(2.0, *arrays, range=SIZE, define_choices=["FACTOR=1,2"])
    with pytest.raises(TypeError, match="seconds"):
        basics.saxpy.tune(2.0, *arrays, range=SIZE, seconds=1)
