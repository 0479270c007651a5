"""Measure whole processes, and print the rows of the table."""

import math
import os
import subprocess
import sys
import time

missed = []


def python(*arguments):
    return [sys.executable, *map(str, arguments)]


def topple(*arguments):
    return python("-m", "topple", *arguments)


def wait_for(child):
    """The exit code of a process, and the most MiB that it took."""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run_once(command):
    """The seconds and MiB of a command. If it fails, so does the benchmark."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    complaints = child.stderr.read().decode()
    code, memory = wait_for(child)
    if code not in (0, 1) or "Traceback" in complaints:
        sys.exit(f"{command} failed: {complaints}")
    return time.perf_counter() - start, memory


def measure(*commands, times=3, run=run_once):
    """The least seconds and MiB of each command, run in turn."""
    rounds = [[run(command) for command in commands] for _ in range(times)]
    return [tuple(map(min, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]


def row(work, figures, value, unit, must=None, aim=None, more_is_better=False):
    def verdict(bound):
        if bound is None:
            return ""
        return f"{bound:g}{unit}, {'met' if (value >= bound if more_is_better else value <= bound) else 'missed'}"

    if verdict(must).endswith("missed"):
        missed.append(work)
    result = "no result" if math.isnan(value) else f"{float(f'{value:.3g}'):g}{unit}"
    print(f"| {work} | {figures} | {result} | {verdict(must)} | {verdict(aim)} |", flush=True)


def time_row(work, own, peer, must=None, aim=None):
    row(work, f"{own[0]:.2f} s / {peer[0]:.2f} s", own[0] / peer[0], "×", must, aim)


def memory_row(work, own, peer, must=None, aim=None):
    row(work, f"{own[1]:.0f} MiB / {peer[1]:.0f} MiB", own[1] / peer[1], "×", must, aim)
