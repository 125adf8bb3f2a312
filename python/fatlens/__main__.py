"""The `fatlens` command."""

import os
import signal
import sys
from pathlib import Path

from . import _native


def main() -> int:
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    page = Path(__file__).with_name("index.html")
    if page.exists():
        os.environ.setdefault("FATLENS_PAGE", str(page))
    return _native.command(["fatlens", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
