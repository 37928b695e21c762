"""The `slidemill` and `slidemill-dask` commands."""

import gc
import signal
import sys

from ._native import run_command


def main() -> int:
    # The command has its own handler, after which Python's would raise KeyboardInterrupt.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command([sys.executable, "-m", "slidemill"], ["slidemill", *sys.argv[1:]])


def dask_main() -> int:
    # Loading Dask makes many objects and no garbage, so searching them for cycles would only take time.
    gc.disable()
    try:
        from .dask import _command
    except ImportError as error:
        print(f"slidemill-dask: error: {error}", file=sys.stderr)
        return 2
    finally:
        gc.freeze()
        gc.enable()
    return _command.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
