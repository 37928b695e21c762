"""Dask DataFrames."""

import os

import dask
import dask.dataframe as dd
import pandas as pd
import pytest
from cluster import BOARDS, FRAME, frame_text
from support import command_line

import slidemill
import slidemill.dask


@pytest.mark.parametrize(("job", "options"), [("solve", {"max_steps": 22}), ("solvable", {"goal": "snail"})])
def test_a_dask_frame_gets_the_command_lines_answers(client, boards, job, options):
    lazy = getattr(slidemill.dask, job)(dd.from_pandas(FRAME, npartitions=7), **options)
    frame = lazy.compute(scheduler=client)
    assert frame_text(frame) == command_line(job, boards, code=1, **options)
    assert frame.dtypes.equals(lazy.dtypes)


def test_a_dask_column_needs_no_cluster():
    column = dd.from_pandas(FRAME["board"].head(20), npartitions=3)
    frame = slidemill.dask.farthest(column).compute(scheduler="threads")
    assert frame["farthest"].tolist() == slidemill.farthest(BOARDS[:20])["farthest"].tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "middle"},
        {"columns": "case"},
        {"template": "{case}"},
        {"template": "{absent}"},
        {"array": True},
        {"board_column": "absent"},
    ],
)
def test_a_dask_frames_options_are_checked_at_once(options):
    with pytest.raises(ValueError, match=r"middle|case|absent|array"):
        slidemill.dask.solve(dd.from_pandas(FRAME, npartitions=2), **options)


def test_a_worker_keeps_one_solver_with_the_threads_that_dask_gave_it(client):
    def describe(_):
        from slidemill.dask._cluster import process_solver

        solver = process_solver(None)
        return os.getpid(), id(solver), solver.jobs

    seen = set(client.gather(client.map(describe, range(20))))
    assert len(seen) == len({process for process, _, _ in seen})
    assert {jobs for _, _, jobs in seen} == {1}


def test_a_dask_frame_may_have_a_row_for_each_step():
    frame = pd.DataFrame({"state": ["? 0/2 1", "0 1/2 ?"]}, index=[5, 8])
    lazy = slidemill.dask.solve(
        dd.from_pandas(frame, npartitions=2), each_step=True, blank="?", template="{steps}"
    )
    found = lazy.compute(scheduler="sync")
    assert found.dtypes.equals(lazy.dtypes)
    assert found["moves"].to_dict() == {5: "", 8: ""}
    assert list(found["text"].items()) == [(5, "2"), (5, "1"), (5, "0"), (8, "0")]


def test_a_dask_frames_template_has_its_own_columns():
    frame = pd.DataFrame({"id": list("abc"), "board": [[1, 2, 0, 3]] * 3})
    with dask.config.set({"dataframe.convert-string": False}):
        lazy = slidemill.dask.solve(dd.from_pandas(frame, npartitions=2), template="{id}: {moves}")
    assert lazy.compute(scheduler="sync")["text"].tolist() == ["a: R", "b: R", "c: R"]
