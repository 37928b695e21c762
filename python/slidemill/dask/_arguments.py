"""The arguments of `slidemill-dask`. The engine lists and checks those that it shares with `slidemill`."""

import argparse
from pathlib import Path
from typing import Literal, TypeAlias

from .._native import __version__, shared_options

# Options for the engine, by their flags. A switch has the value True.
EngineOptions: TypeAlias = dict[str, str | Literal[True]]

EXAMPLES = """examples:
  slidemill-dask solve boards.csv -o answers
  slidemill-dask solve boards.parquet -o /shared/answers --scheduler tcp://head:8786

Run the same command again to go on after an interruption: finished parts are skipped."""

# The help for the shared options that work in another way when a run is done in parts.
_OWN_HELP = {
    "--max-steps": "A board that needs more steps than this gets the status over_limit [default: none]",
    "--template": "Write parts of text, with this text for each case, such as 'Case {case}: {steps}'",
}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="slidemill-dask",
        description="Answer files of boards on a Dask cluster, into a folder of Parquet or CSV parts.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    _add_own_arguments(parser)
    _add_shared_options(parser)
    _add_cluster_options(parser)
    return parser.parse_intermixed_args(arguments)


def given_shared_options(args: argparse.Namespace) -> EngineOptions:
    """The options of `slidemill` that were given, as they were written."""
    given: EngineOptions = {}
    for name, value in vars(args).items():
        # `_add_shared_options` stores each value under its flag, and no other name has dashes.
        if name.startswith("--") and value is not None:
            given[name] = value
    return given


def as_arguments(options: EngineOptions) -> list[str]:
    """The arguments that give `slidemill` these options."""
    return [flag if value is True else f"{flag}={value}" for flag, value in options.items()]


def _add_own_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("job", choices=["solve", "farthest", "solvable"], help="The question to ask of each board")
    add("files", nargs="+", type=Path, metavar="FILE", help="A file of cases, or a folder of them")
    add("-o", "--output", required=True, type=Path, metavar="DIR", help="A folder that all workers can write")
    add("--to", choices=["parquet", "csv"], help="The parts' format [default: parquet]")
    add(
        "--part-size",
        type=_positive,
        metavar="ROWS",
        help="The rows in each part [default: 10000, or 100 when solving boards larger than 4x4]",
    )
    add("--restart", action="store_true", help="Discard the run that is in DIR")
    add("-V", "--version", action="version", version=f"%(prog)s {__version__}")


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options of `slidemill`. The engine's are stored as text under their flags, for it to parse."""
    add = parser.add_argument_group("as for slidemill").add_argument
    for option in shared_options():
        flag = option["flag"]
        # Parts have fewer formats, so this command has a --to of its own.
        if flag == "--to":
            continue
        flags = [flag] if option["short_flag"] is None else [option["short_flag"], flag]
        # argparse would take a percent sign for a placeholder.
        help_text = _OWN_HELP.get(flag, option["help"]).replace("%", "%%")
        if option["value_name"] is None:
            add(*flags, dest=flag, action="store_true", default=None, help=help_text)
        else:
            add(*flags, dest=flag, metavar=option["value_name"], help=help_text)
    add("--progress", choices=["auto", "always", "never"], default="auto", help="When to show progress")
    add("-q", "--quiet", action="store_true", help="Print only warnings and errors")


def _add_cluster_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the cluster").add_argument
    add("--scheduler", metavar="ADDRESS", help="A running scheduler [default: a cluster on 127.0.0.1]")
    add("--workers", type=_positive, metavar="N", help="Processes of the local cluster [default: 1]")
    add("-j", "--jobs", type=_positive, metavar="N", help="Its threads in all [default: one for each core]")
    add("--memory", metavar="SIZE", help="Each worker's cap on tables and search [default: half its limit]")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("write a whole number above 0")
    return int(text)
