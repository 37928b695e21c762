"""Options are the engine's own, and its messages name them as keyword arguments."""

import inspect
import pickle
import re
import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from support import ENDLESS, run, shuffles

import slidemill
import slidemill.dask
from slidemill import _options
from slidemill._native import shared_options

NEAR = "1 2 3/4 0 6/7 5 8"
NEXT = "1 2 3/4 5 6/7 0 8"
ELEVEN = "2 1 0 3 4 5 6 7 8 9 0 11 10"
CASES = {"id": [1, 2], "board": [NEAR, NEXT]}
# The positional arguments of a call of each job.
ARGUMENTS = {
    "solvable": [NEAR],
    "farthest": ["1 2/3 0"],
    "solve": [NEAR],
    "verify": [NEAR, "DR"],
    "apply": [NEAR, "DR"],
    "census": ["2x2"],
    "generate": ["2x2", 1],
}
JOBS_AND_OPTIONS = [(job, name) for job in ARGUMENTS for name in _options.names_for(job)]

solver = slidemill.Solver()


def call(job, **options):
    return getattr(solver, job)(*ARGUMENTS[job], **options)


@pytest.mark.parametrize(("job", "name"), JOBS_AND_OPTIONS)
def test_the_engine_has_each_option_and_a_docstring_describes_it(job, name):
    # An option that the engine lacks would be a TypeError, whatever its value.
    if name == "shorten":
        # Its value is someone's moves, and bad ones make only their case invalid.
        assert call(job, shorten="{(")["status"] == "invalid"
    else:
        with pytest.raises(FileNotFoundError if name == "prompt_file" else ValueError):
            call(job, **{name: "{("})

    described_by = "solve" if job in ("solvable", "farthest") else job
    assert re.search(rf"\b{name}\b", inspect.getdoc(getattr(solver, described_by)))


@pytest.mark.parametrize("job", ARGUMENTS)
def test_none_is_the_same_as_leaving_an_option_out(job):
    nones = dict.fromkeys(_options.names_for(job))
    assert repr(call(job, **nones)) == repr(call(job))


@pytest.mark.parametrize("job", ARGUMENTS)
@pytest.mark.parametrize("name", ["colour", "output", "shard", "resume", "to", "from", "header", "encoding"])
def test_an_unknown_option_or_one_for_files_is_a_type_error(job, name):
    with pytest.raises(TypeError, match=name):
        call(job, **{name: None})


@pytest.mark.parametrize("name", ["effort", "each_step", "array"])
def test_an_option_of_solve_is_unknown_to_other_jobs(name):
    with pytest.raises(TypeError, match=name):
        slidemill.farthest("1 2/3 0", **{name: 1})


def test_values_may_be_numpys_and_names_may_have_spaces_or_repeat():
    result = solver.solve(NEAR, columns=" Steps, case,steps", each_step=np.True_, max_steps=np.int8(5))
    assert {name: column.tolist() for name, column in result.items()} == {"steps": [2, 1, 0], "case": [1] * 3}
    assert solver.solve(NEAR, time_limit="auto", effort="optimal", each_step=False)["steps"] == 2
    assert pickle.loads(pickle.dumps(slidemill.Solver(jobs=np.int64(2)))).jobs == 2


def assert_no_flag(text):
    assert "--" not in text


MISTAKES = [
    "solve(NEAR, goal='middle')",
    "solve(NEAR, goal='next')",
    "solve(NEAR, goal='1 2/3 0', puzzle='3x3')",
    "solve(NEAR, goal=[1, 1, 0, 0])",
    "solve(NEAR, puzzle='3by3')",
    "solve(NEAR, puzzle='20x20')",
    "solve(NEAR, puzzle='200x200', effort=1)",
    "solve(NEAR, blank='a b')",
    "solve(NEAR, effort=10)",
    "solve(NEAR, effort=1, columns='solutions')",
    "solve(NEAR, each_step='maybe')",
    "solve(NEAR, columns='file')",
    "solve(NEAR, columns=[])",
    "solve(NEAR, otherwise='-1')",
    "solve(NEAR, template='{colour}')",
    "solve(NEAR, template='{steps')",
    "solve(NEAR, template='{farthest}')",
    "solve(NEAR, time_limit=0)",
    "solve(ELEVEN, notation='blank')",
    "solve(CASES, goal='first', goal_column='board')",
    "solve(CASES, goal_column='absent')",
    "solve(pd.DataFrame(CASES), board_column='absent')",
    "solve(pd.DataFrame({'name': ['a']}))",
    "solve(pd.DataFrame({'a': [NEAR], 'b': [NEXT]}))",
    "solve(pd.DataFrame({'board': [NEAR], 'target': [NEXT], 'destination': [NEXT]}))",
    "solvable(NEAR, columns='steps')",
    "census()",
    "census('3x3', goal='next')",
    "generate(None, 1)",
    "generate('3x3', None)",
    "generate('3x3', 1, depth=3, walk=3)",
    "generate('3x3', 1, depth=32)",
    "generate('3x3', 1, depth=20_000)",
    "generate('3x3', 1, at_most=True)",
    "generate('3x3', 1, unsolvable=2)",
    "generate('3x3', 1, disguise='maybe')",
    "generate('3x3', 9, depth=2, unique=True)",
    "generate('2x2', 13, unique=True)",
    "generate('eleven', 2, unsolvable=0.5)",
    "generate('20x20', 1, depth=5)",
    "generate('3x3', 1, exclude=['1 1/2 0'])",
    "generate(None, 1, goal='1 2/3 0', exclude=['1 2 3 4 5 0'])",
    "verify(NEAR, 'DR', require='best')",
    "verify(NEAR, 'DR', extract='(')",
    "verify(NEAR, 'DR', columns='answer_file')",
    "verify(ELEVEN, 'DR', notation='tile')",
    "verify(CASES)",
    "verify(CASES, moves_column='absent')",
    "verify(CASES, steps_column='absent')",
    "verify(CASES | {'steps': [2, 1], 'reply': 'UUUU'})",
    "verify(CASES, answers={'id': [2, 1], 'moves': ['R', 'DR']})",
    "verify(CASES, answers={'board': [NEXT, NEAR], 'moves': ['R', 'DR']})",
    "verify(CASES, answers={'moves': ['R']}, id_column='id')",
    "verify(CASES | {'id': [1, 1]}, answers={'id': [1], 'moves': ['R']}, id_column='id')",
    "apply('1 2 3 4 5 0', 'R')",
    "apply(ELEVEN, 'R')",
]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_told_with_no_flag(mistake):
    with pytest.raises(ValueError) as raised:
        eval(f"solver.{mistake}")
    assert_no_flag(str(raised.value))


@pytest.mark.parametrize("work", ["census('4x4'", "generate('5x5', 10**15, unique=True"])
def test_a_lack_of_memory_is_told_with_no_flag(work):
    with pytest.raises(MemoryError) as raised:
        eval(f"slidemill.{work}, memory='64M')")
    assert_no_flag(str(raised.value))


def unsolvable_boards():
    boards = shuffles(60, 16)
    return boards[solver.solvable(boards)["status"] == "unsolvable"]


@pytest.mark.parametrize(
    "guess",
    [
        "solve(unsolvable_boards())",
        "solve({'board': [NEAR], 'target': [NEXT]})",
        "generate('3x3', 9, depth=2, unique=True, at_most=True)",
    ],
)
def test_a_warning_has_no_flag(guess):
    with pytest.warns(UserWarning) as caught:
        eval(f"solver.{guess}")
    for warning in caught:
        assert_no_flag(str(warning.message))


BAD_BOARDS = [
    "1 2 3 4 5 0",
    [1, 2, 3, 4, 5, 0],
    "1 2 3/4 ? 6/7 5 8",
    "1 2 3/4 5 6/7 8 10",
    "0 1 2/3 0 4/5 6 7",
    "1 2 3/4 5/6 0",
    "1 2 3/4 . 5/6 7 0",
    "1 2/3 0/",
    "a b/c d",
    list(range(400)),
    None,
]


@pytest.mark.parametrize("options", [{}, {"puzzle": "3x3"}, {"blank": "*"}, {"goal": "snail"}])
@pytest.mark.parametrize("boards", [BAD_BOARDS, shuffles(3, 6), shuffles(3, 9) + 2])
def test_the_columns_error_and_detail_have_no_flag(boards, options):
    errors = solver.solve(boards, columns="error", **options)["error"]
    grades = solver.verify(boards, ["1U"] * len(boards), columns="error,detail", **options)
    assert any(errors)
    for cause in [*errors, *grades["error"], *grades["detail"]]:
        assert_no_flag(cause or "")


def test_the_details_of_grades_have_no_flag():
    replies = ["UL", "5 8", "5U 8L", "I think that the answer is DR.", "<answer>DR</answer>", "", "7", "-1"]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        details = [*solver.verify([NEAR] * len(replies), replies)["detail"]]
        details += [*solver.verify([NEAR] * len(replies), replies, extract="x(y)", max_steps=1)["detail"]]
        details.append(solver.verify(ELEVEN, "UD")["detail"])
        details.append(solver.verify(ENDLESS, steps=5, time_limit=0.01)["detail"])
    for text in details + [str(warning.message) for warning in caught]:
        assert_no_flag(text or "")


def test_the_users_own_text_is_never_respelled():
    with pytest.raises(ValueError, match="--goal-column"):
        solver.solve(pd.DataFrame(CASES), board_column="--goal-column")


def test_a_dask_frame_names_keywords_and_refuses_unknown_ones():
    frame = dd.from_pandas(pd.DataFrame({"board": ["1 2 3 4 5 0"]}), npartitions=1)
    with pytest.raises(TypeError, match="shard"):
        slidemill.dask.solve(frame, shard="1/2")
    [error] = slidemill.dask.solve(frame, columns="error").compute(scheduler="sync")["error"]
    assert "puzzle" in error
    assert_no_flag(error)


def test_the_help_of_slidemill_dask_has_the_options_of_solve():
    flag = re.compile(r"^ +(?:-\w(?: \S+)?, )?(--[a-z-]+)", re.MULTILINE)
    of_solve = set(flag.findall(run("slidemill", "solve", "--help").stdout))
    of_dask = set(flag.findall(run("slidemill-dask", "--help").stdout))
    assert of_solve - of_dask == {"--resume", "--shard"}
    assert {option["flag"] for option in shared_options()} <= of_dask
