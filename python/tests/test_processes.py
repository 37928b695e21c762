"""Threads, signals, forks and progress. A fault here is a hang, which the tests' time limit ends."""

import fcntl
import multiprocessing
import os
import pty
import struct
import subprocess
import sys
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import as_text, run_python, shuffles

import slidemill


@pytest.mark.parametrize(
    "call",
    [
        "solve(ENDLESS, time_limit=None)",
        "solve(np.broadcast_to(ENDLESS, (100_000, 100)), time_limit=None)",
        "census('eleven')",
    ],
)
def test_ctrl_c_ends_a_call_and_leaves_the_solver_usable(call):
    # The thread that sends the signal can run only if the GIL is released.
    printed = run_python(f"""
        import os, signal, threading, time
        import numpy as np
        from slidemill import Solver

        def interrupt(start):
            while time.process_time() < start + 0.3:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        solver = Solver(jobs=2)
        sender = threading.Thread(target=interrupt, args=[time.process_time()])
        try:
            sender.start()
            solver.{call}
        except KeyboardInterrupt:
            sender.join()
            print(threading.active_count(), solver.solve("8 6 7/2 5 4/3 0 1")["steps"])
    """)
    assert printed == "1 31\n"


def test_forked_children_use_the_parents_solver():
    printed = run_python("""
        import multiprocessing
        from slidemill import Solver

        def depth(puzzle):
            assert solver.verify(solver.generate(puzzle, 5000, depth=6))["verdict"].tolist() == ["correct"] * 5000
            return len(solver.census(puzzle)["depth"]) - 1, solver.solve("8 6 7/2 5 4/3 0 1")["steps"]

        solver = Solver(jobs=2)
        depth("2x2")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(depth, ["2x3", "3x3"]), depth("2x4"))
    """)
    assert printed == "[(21, 31), (31, 31)] (36, 31)\n"


def test_a_fork_in_the_middle_of_a_search_leaves_the_child_working():
    printed = run_python("""
        import os, threading, time
        from slidemill import Solver

        solver = Solver(jobs=2)
        start = time.process_time()
        threading.Thread(target=lambda: solver.solve(ENDLESS, time_limit=None), daemon=True).start()
        while time.process_time() < start + 0.2:
            time.sleep(0.01)
        for _ in range(5):
            if os.fork() == 0:
                print(solver.solve([*range(1, 99), 0, 99])["moves"], flush=True)
                del solver
                os._exit(0)
            os.wait()
        os._exit(0)
    """)
    assert printed == "R\n" * 5


def test_a_solver_is_pickled_with_its_settings():
    solver = slidemill.Solver(jobs=3)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(getattr, [solver, "jobs"]) == 3
        assert pool.apply(solver.solve, ["1 2/0 3"])["moves"] == "R"


def test_threads_share_a_solver():
    solver = slidemill.Solver(jobs=2)
    batches = [shuffles(300, 9, seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(solver.solve, batches))
    assert list(map(as_text, results)) == [as_text(slidemill.solve(batch)) for batch in batches]


@pytest.mark.parametrize(("progress", "is_shown"), [(True, True), (False, False), ("auto", False)])
def test_progress_is_shown_on_request(capsys, progress, is_shown):
    slidemill.solve(shuffles(40_000, 9), columns="steps", progress=progress)
    shown = capsys.readouterr()
    assert shown.out == ""
    if is_shown:
        assert "40000/40000" in shown.err
    else:
        assert shown.err == ""


def test_auto_progress_is_shown_on_a_terminal():
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    script = "import slidemill; slidemill.solve(['1 2/0 3'] * 7, progress='auto')"
    shown = b""
    # On Linux, reading a terminal whose other end is closed is an OSError.
    with subprocess.Popen([sys.executable, "-c", script], stderr=theirs), suppress(OSError):
        os.close(theirs)
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    assert b"7/7" in shown
