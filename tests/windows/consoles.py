"""Run on Windows: starts the worker from a console, and prints who is attached to which console."""

import ctypes
import json
import subprocess
import sys
import time

from cigar_core.jobs import launcher
from cigar_core.store.store import data_home

kernel32 = ctypes.windll.kernel32


def others_on_this_console():
    return kernel32.GetConsoleProcessList((ctypes.c_ulong * 64)(), 64) - 1


def report():
    home = data_home()
    launcher.ensure_worker(home)
    while not launcher.open_store(home).is_locked(launcher.WORKER_LOCK):
        time.sleep(0.05)
    found = {"shares ours": others_on_this_console() > 0}
    kernel32.FreeConsole()
    worker = launcher._started[home]
    found["has a console"] = bool(kernel32.AttachConsole(worker.pid))
    while worker.poll() is None and others_on_this_console() < 2:
        time.sleep(0.05)
    found["children share it"] = others_on_this_console() >= 2
    found["has a window"] = bool(kernel32.GetConsoleWindow())
    print(json.dumps(found))


if sys.argv[1:]:
    report()
else:
    # Started from a test, this process has no console that the worker could inherit.
    command = [sys.executable, __file__, "report"]
    sys.stdout.buffer.write(
        subprocess.check_output(command, creationflags=subprocess.CREATE_NO_WINDOW)
    )
