"""Kill the worker, a pool child, the server or `cigar run` mid-run, and check what is kept."""

import os
import random
import subprocess
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice

import psutil

from cigar_core.domains import BUILT_IN, make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import create_experiment, load_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.processes import CIGAR, Server, cigar, eventually, processes_of

VICTIMS = ("worker", "pool child", "server", "cigar run")
EVALUATIONS = 400_000
"""Of one experiment, roughly."""


def differences(one, other):
    """The units of two experiments that differ in any stored array."""

    def contents(experiment, key):
        arrays = {**experiment.scores.get(key, {}), **(experiment.details(key) or {})}
        return {name: array.tobytes() for name, array in arrays.items()}

    return [
        key for key in {*one.scores, *other.scores} if contents(one, key) != contents(other, key)
    ]


def descendants(process):
    with suppress(psutil.Error):
        return process.children(recursive=True)
    return []


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def named(processes, word):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


class Soak:
    def __init__(self, server, seed):
        self.server, self.random = server, random.Random(seed)
        self.workspace = Workspace(open_store(server.home), OPERATOR)
        self.environment = os.environ | {"CIGAR_HOME": str(server.home)}
        self.tally = Counter()

    def round(self, victim):
        """One experiment and one kill. False if the experiment ended before the kill came."""
        settings = self._settings()
        foreground = victim == "cigar run"
        status = "interrupted" if foreground else "queued"
        record_id = create_experiment(self.workspace, settings, status=status).id
        command = None
        if foreground:
            command = subprocess.Popen(
                [*CIGAR, "resume", record_id, "--workers", "1"],
                env=self.environment,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        share = self.random.uniform(0, 0.8)
        eventually(lambda: self.workspace.own(record_id).progress > share)
        time.sleep(self.random.uniform(0, 0.05))
        kept = self.workspace.parts(record_id, "details/")
        hit = self._kill(victim, command, record_id)
        survivors = self.workspace.parts(record_id, "details/")
        assert kept.items() <= survivors.items(), f"Killing the {victim} lost a finished unit."
        if foreground:
            assert self.workspace.own(record_id).status in ("interrupted", "finished")
            resumed = cigar("resume", record_id, "--workers", 1, env=self.environment)
            assert resumed.returncode == 0, resumed.stderr
        unbroken = run_directly(settings)
        eventually(lambda: not self.workspace.own(record_id).active)
        assert self.workspace.own(record_id).status == "finished", self.workspace.own(record_id)
        assert not differences(load_experiment(self.workspace, record_id), unbroken)
        if hit:
            self.tally.update({victim: 1, "finished units kept": len(kept)})
        return hit

    def _settings(self):
        values = {"domain": self.random.choice(list(BUILT_IN)), "seed": self.random.randrange(9999)}
        one = make_settings(values | {"repeats": 6, "problems": 1})
        return make_settings(dict(one) | {"problems": max(EVALUATIONS // one.cost, 2)})

    def _kill(self, victim, command, record_id):
        """Whether the experiment was still under way."""
        if victim in ("server", "cigar run"):
            target = psutil.Process((command or self.server.process).pid)
        else:
            target = named(processes_of(self.server.home), "cigar_core.jobs.worker")[0]
        if victim == "pool child":
            children = named(descendants(target), "spawn_main")
            busy = [child for child in children if child.status() == psutil.STATUS_RUNNING]
            target = self.random.choice(busy or children)
        # The worker is meant to outlive the server.
        followers = [] if victim == "server" else descendants(target)
        hit = self.workspace.own(record_id).active
        target.kill()
        eventually(lambda: not any(map(is_alive, [target, *followers])), 30)
        if command:
            command.wait()
        if victim == "server":
            self.server.kill()
            self.server.start()
        return hit


def soak(folder, kills, seed, wait_for_exit=True):
    """Raises at the first loss, difference or orphan. Only kills during the work count."""
    with Server(folder / "home") as server:
        trial = Soak(server, seed)
        for victim in islice(cycle(VICTIMS), kills):
            while not trial.round(victim):
                trial.tally["kills that came too late"] += 1
            print(f"Killed the {victim}: nothing lost.", flush=True)
        server.kill()
        if wait_for_exit:
            eventually(lambda: not processes_of(server.home))
    return trial.tally
