import os
import runpy
from contextlib import ExitStack
from pathlib import Path

import pytest
from cluster import FRAME, scheduler, worker

GUARD = Path(__file__).parent / "guard"


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """A table cache of the tests' own, and the network guard in this process and all that it starts."""
    folder = tmp_path_factory.mktemp("environment")
    os.environ["SLIDEMILL_CACHE"] = str(folder / "cache")
    os.environ["DASK_TEMPORARY_DIRECTORY"] = str(folder)
    os.environ["NETWORK_LOG"] = str(folder / "network.log")
    os.environ["PYTHONPATH"] = str(GUARD)
    (folder / "network.log").touch()
    runpy.run_path(str(GUARD / "sitecustomize.py"))


@pytest.fixture(autouse=True)
def network(environment):
    """Reads the (process, event, host) of each use of the network. An outside host fails any test."""
    log = Path(os.environ["NETWORK_LOG"])

    def read():
        return [tuple(line.split(" ", 2)) for line in log.read_text().splitlines()]

    yield read
    outside = [(process, event, host) for process, event, host in read() if host != "'127.0.0.1'"]
    assert outside == []


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A client of a scheduler that has two workers."""
    with scheduler(tmp_path_factory.mktemp("scheduler")) as client, ExitStack() as workers:
        for _ in range(2):
            workers.enter_context(worker(client.scheduler.address))
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def boards(tmp_path, monkeypatch):
    """FRAME as a CSV file, in a new working folder."""
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("boards.csv", index=False)
    return Path("boards.csv")
