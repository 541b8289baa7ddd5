"""A child process: `python -m bridge.children NAME PARENT`, with its job on standard input."""

import os
import pickle
import pkgutil
import signal
import sys

from bridge.logs import start_logging
from bridge.platform.processes import die_with_parent
from tripcore.errors import InputError


def main() -> None:
    name, parent = sys.argv[1:]
    die_with_parent(int(parent))
    start_logging(name)
    child, context = pickle.load(sys.stdin.buffer)
    os.nice(child.niceness)
    signal.signal(signal.SIGTERM, lambda *_: setattr(context, "stopping", True))
    try:
        pkgutil.resolve_name(child.entry)(context, **child.arguments)
    except (InputError, OSError) as error:
        context.status.error = str(error).encode(errors="replace")[:999]
        sys.exit(1)
    # Only a child that ended of its own accord is done. Anyone may have sent the signal.
    sys.exit(128 + signal.SIGTERM if context.stopping else 0)


if __name__ == "__main__":
    main()
