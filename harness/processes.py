"""The command line and the server as real processes."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress

import psutil

from cigar_core.library.example import find_example
from cigar_core.store import open_store

CIGAR = [sys.executable, "-m", "cigar_core.cli"]


def cigar(*arguments, **options):
    """Run the command line to its end."""
    command = [*CIGAR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def eventually(condition, seconds=120):
    """The first true value of `condition`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never became true."
        time.sleep(0.05)
    return value


def processes_of(home):
    """The living processes, other than this one, that use the data folder `home`."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get("CIGAR_HOME") == str(home):
                found.append(process)
    return found


def stop_processes(home):
    ours = {child.pid for child in psutil.Process().children()}
    for process in processes_of(home):
        with suppress(psutil.Error):
            # multiprocessing keeps one resource tracker for the life of the test process.
            if not (process.pid in ours and "resource_tracker" in " ".join(process.cmdline())):
                process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, home, *options, command=CIGAR, environment=None):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.parent / f"server-{self.port}.log"
        self._command = [*command, "serve", "--port", str(self.port), *options]
        self._environment = {"CIGAR_HOME": str(home), "CIGAR_NO_BROWSER": "1"}
        self._environment |= environment or {}

    @property
    def operator_link(self):
        return re.findall(r"http\S+key=\w+", self.log.read_text())[-1]

    def start(self, wait_for_example=True):
        with self.log.open("ab") as log:
            environment = os.environ | self._environment
            self.process = subprocess.Popen(
                self._command, cwd=self.home.parent, env=environment, stdout=log, stderr=log
            )
        eventually(self._answers, 240)
        if wait_for_example:
            eventually(lambda: not find_example(open_store(self.home)).active, 240)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        stop_processes(self.home)

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5):
            return True
        return False
