"""The arguments of `slidemill-dask`. The engine checks the values that it shares with `slidemill`."""

import argparse
from pathlib import Path

from .._native import __version__

EXAMPLES = """examples:
  slidemill-dask solve boards.csv -o answers
  slidemill-dask solve boards.parquet -o /shared/answers --scheduler tcp://head:8786

Run the same command again to go on after an interruption: finished parts are skipped."""


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slidemill-dask",
        description="Answer files of boards on a Dask cluster, into a folder of Parquet or CSV parts.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("job", choices=["solve", "farthest", "solvable"], help="the question to ask of each board")
    add("files", nargs="+", type=Path, metavar="FILE", help="a file of cases, or a folder of them")
    add("-o", "--output", required=True, type=Path, metavar="DIR", help="a folder that all workers can write")
    add("--to", choices=["parquet", "csv"], help="the parts' format [default: parquet]")
    add(
        "--part-size",
        type=_positive,
        metavar="ROWS",
        help="the rows in each part [default: 10000, or 100 when solving boards larger than 4x4]",
    )
    add("--restart", action="store_true", help="discard the run that is in DIR")
    add("-V", "--version", action="version", version=f"%(prog)s {__version__}")

    add = parser.add_argument_group("as for slidemill").add_argument
    add("--from", metavar="FORMAT", help="the format of the input [default: detected]")
    add("-p", "--puzzle", metavar="SHAPE", help="eleven, or ROWSxCOLS")
    add("--goal", help="the solved board: last, first, snail, next or a drawing [default: last]")
    add("--board-column", metavar="NAME", help="the column of the boards, or FIRST..LAST [default: found]")
    add("--goal-column", metavar="NAME", help="the column of each case's own goal [default: found, if any]")
    add("--blank", metavar="MARK", help="how the blank is written, if not in a usual way")
    add(
        "--header", type=str.lower, choices=["yes", "no"], help="whether CSV has a header [default: detected]"
    )
    add(
        "--delimiter",
        metavar="CHARACTER",
        help="what separates the fields of CSV, or tab [default: detected]",
    )
    add(
        "--encoding",
        metavar="NAME",
        help="that of text with no byte order mark, such as gbk [default: utf-8]",
    )
    add("--columns", metavar="A,B", help="the result columns")
    add("--each-step", action="store_true", default=None, help="write a row for each board of each solution")
    add("--template", metavar="TEXT", help="write parts of text, with a line such as 'Case {case}: {steps}'")
    add("--otherwise", metavar="TEXT", help="the template's line for a case that is unsolvable or over_limit")
    add("--notation", help="how moves are written: blank, tile, numbered or number")
    add("--max-steps", metavar="N|none", help="a board that needs more steps is over_limit [default: none]")
    add("--time-limit", metavar="SECONDS|none", help="give a case up after this long [default: 60]")
    add("--effort", metavar="1..9|optimal", help="find short solutions with no time limit [default: optimal]")
    add("--progress", choices=["auto", "always", "never"], default="auto", help="when to show progress")
    add("-q", "--quiet", action="store_true", help="print only warnings and errors")

    add = parser.add_argument_group("the cluster").add_argument
    add("--scheduler", metavar="ADDRESS", help="a running scheduler [default: a cluster on 127.0.0.1]")
    add("--workers", type=_positive, metavar="N", help="processes of the local cluster [default: 1]")
    add("-j", "--jobs", type=_positive, metavar="N", help="its threads in all [default: one for each core]")
    add("--memory", metavar="SIZE", help="each worker's cap on tables and search [default: half its limit]")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("write a whole number above 0")
    return int(text)
