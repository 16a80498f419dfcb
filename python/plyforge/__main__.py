"""The `plyforge` command."""

import signal
import sys

from . import _native, _ray
from ._loading import opened_games


def main() -> int:
    """Runs the command, and gives its exit status."""
    # The command writes its answers itself. Whatever Ray prints is none of them.
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv[1:], lambda address: _ray.connect(address, {}, opened_games()))


if __name__ == "__main__":
    sys.exit(main())
