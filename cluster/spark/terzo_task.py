"""A Spark task. It hands its number to a relay, a Node.js process that has a data server do the work."""

import functools
import json
import os
import shlex
import subprocess


@functools.cache
def relay_for(setup):
    """Spark reuses its Python workers, and each keeps its relay, which ends when the worker does."""
    command = shlex.split(os.environ.get("TERZO_RELAY", "")) or json.loads(setup)["command"]
    return subprocess.Popen([*command, setup], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def attempt(setup, job, task):
    if relay_for(setup).poll() is not None:
        relay_for.cache_clear()
    relay = relay_for(setup)
    print(job, task, file=relay.stdin, flush=True)
    problem = json.loads(relay.stdout.readline() or '"the relay has ended; see the log of the executor"')
    if problem:
        raise RuntimeError(f"Terzo: {problem}")
