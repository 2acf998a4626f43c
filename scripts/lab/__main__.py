# SPDX-License-Identifier: GPL-2.0
"""Starts the command that the first argument names, and reports how it ended."""

import importlib
import io
import signal
import sys
from pathlib import Path


def main(command: str, *arguments: str) -> int:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from lab.host import process
    from lab.host.messages import LabError, Stopped

    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(line_buffering=True)
    process.clean_environment()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, process.interrupt)
    module = importlib.import_module("lab.commands." + command.replace("-", "_"))
    try:
        return int(module.main(list(arguments)))
    except BrokenPipeError:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
        raise
    except (LabError, OSError) as error:
        print(f"{command}: {error}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, Stopped):
        print(f"{command}: interrupted; the next run reuses what is already built", file=sys.stderr)
        return 130


sys.exit(main(*sys.argv[1:]))
