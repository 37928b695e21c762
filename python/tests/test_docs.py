"""The examples of the manual's pages."""

import re
import shlex
import shutil

import pandas as pd
import pytest
from support import ROOT, run

PAGE_NAMES = ["README.md", "docs/python.md", "docs/clusters.md", "docs/effort.md", "docs/training.md"]
PAGES = "".join((ROOT / page).read_text() for page in PAGE_NAMES)


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    return tmp_path


def test_the_python_examples_print_what_the_pages_show(folder):
    examples = re.findall(r"```pycon\n(.*?)```", PAGES, re.DOTALL)
    (folder / "examples.txt").write_text("\n".join(examples))
    done = run("python", "-m", "doctest", "-v", "-o", "NORMALIZE_WHITESPACE", "examples.txt", cwd=folder)
    assert f"{PAGES.count('>>> ')} passed" in done.stdout


def test_the_command_example_solves_the_sample(folder):
    [example] = re.findall(r"^slidemill-dask .*data/boards.csv.*", PAGES, re.MULTILINE)
    run(*shlex.split(example, comments=True), cwd=folder)
    assert pd.read_parquet(folder / "answers")["steps"].tolist()[:2] == [4, 31]
