"""What the benchmarks share: timing, measuring a whole process, and printing a table."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

# A child's peak memory starts from its parent's, so a small parent starts and measures it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
figures = time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status)
os.write(int(sys.argv[1]), " ".join(map(str, figures)).encode())
"""
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def best_of_each(works, repeat=5, clock=time.perf_counter):
    """The least seconds that each function takes. They take turns, so noise hits them alike."""
    best = [float("inf")] * len(works)
    for _ in range(repeat):
        for place, work in enumerate(works):
            start = clock()
            work()
            best[place] = min(best[place], clock() - start)
    return best


def best_of(work, repeat=5, clock=time.perf_counter):
    """The least seconds that a function takes."""
    return best_of_each([work], repeat, clock)[0]


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float  # the peak of the process, or of the largest child that it waited for
    status: int
    output: str


def run_process(command, *, env=None, statuses=(0,), repeat=1):
    """The quickest run of a whole command, which must exit with one of `statuses`.

    `env` adds to the environment.
    """
    runs = (_run_once([str(part) for part in command], env or {}, statuses) for _ in range(repeat))
    return min(runs, key=lambda run: run.seconds)


def _run_once(command, env, statuses):
    reader, writer = os.pipe()
    with open(reader) as figures:
        with open(writer, "w"):
            done = subprocess.run(
                [sys.executable, "-S", "-c", _LAUNCHER, str(writer), *command],
                # An installed package has its bytecode, so compiling our source is not timed.
                env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | env,
                pass_fds=[writer],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        if done.returncode:
            raise RuntimeError(f"{command} did not start:\n{done.stderr}")
        seconds, peak, status = figures.read().split()
    if int(status) not in statuses:
        raise RuntimeError(f"{command} exited with {status}:\n{done.stdout}{done.stderr}")
    return Process(float(seconds), int(peak) / _MAXRSS_PER_MEGABYTE, int(status), done.stdout)


def print_table(header, rows):
    """A Markdown table, and a blank line."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
