"""The group of hard shapes. Each run is capped in time and memory, and one that fails counts as a missed bound."""

import math
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from measuring import measure, memory_row, python, row, time_row, topple, wait_for

MOST_BYTES = 3 * 2**30  # Of one run. Only Linux enforces it.
MOST_SECONDS, GROUP_SECONDS = 30, 170  # Of one run, and of them all.
IN_STEP = 13  # Times as long for ten times the size.
INTERRUPT_AT = (0.25, 0.5, 0.75)  # Shares of the whole run's time.
NO_RESULT = (math.nan, math.nan)


class CappedRunner:
    """Runs commands within the caps, and does not repeat one that has failed."""

    def __init__(self):
        self.deadline, self.failed = time.perf_counter() + GROUP_SECONDS, []

    def __call__(self, command):
        """The seconds and MiB of a command."""
        if command in self.failed:
            return NO_RESULT
        start = time.perf_counter()
        code, memory = wait_for(self.start(command))
        if code in (0, 1):
            return time.perf_counter() - start, memory
        self.failed.append(command)
        why = "ran out of time" if code == -signal.SIGALRM else f"ended with code {code}"
        print(f"{' '.join(command)} {why}", file=sys.stderr)
        return NO_RESULT

    def start(self, command):
        seconds = max(0.001, min(MOST_SECONDS, self.deadline - time.perf_counter()))

        def cap():
            if sys.platform == "linux":
                resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs would ignore it.
            signal.setitimer(signal.ITIMER_REAL, seconds)  # The alarm outlives exec, and ends the process.

        return subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=cap)

    def seconds_to_stop(self, command, delay):
        """The time from Ctrl+C to the end of the process, or None if it did not end for that reason."""
        child = self.start(command)
        time.sleep(delay)
        start = time.perf_counter()
        os.kill(child.pid, signal.SIGINT)
        code, _ = wait_for(child)
        waited = time.perf_counter() - start
        return waited if code in (130, -signal.SIGINT) or waited > 0.1 else None


def interrupt_row(work, runner, command, whole_seconds):
    """Print the longest wait after Ctrl+C, of several moments in the run."""
    span = 8 if math.isnan(whole_seconds) else whole_seconds
    waits = [runner.seconds_to_stop(command, share * span) for share in INTERRUPT_AT]
    waits = [wait for wait in waits if wait is not None]
    row(work, ", ".join(f"{wait:.2f} s" for wait in waits), max(waits, default=math.nan), " s", 1)


def shapes(folder, shrink=1):
    """Print the group's rows. `shrink` divides every size, to try the benchmark itself."""
    runner = CappedRunner()

    def stl(name, size):
        path = folder / f"{name}-{size // shrink}.stl"
        if not path.exists():  # In another process, as children would count this one's memory as theirs.
            subprocess.run(python(Path(__file__).with_name("make_shapes.py"), folder, path.stem), check=True)
        return path

    def check(name, size):
        return topple("check", stl(name, size))

    def fix(name, size, *options):
        return topple("fix", stl(name, size), "--method", "base", "-o", folder / "fixed.stl", *options)

    if shutil.which("admesh"):
        pair = measure(check("stone", 1_310_000), ["admesh", str(stl("stone", 1_310_000))], times=4, run=runner)
        time_row("Binary STL / ADMesh", *pair, 2, 1)
    else:
        row("Binary STL / ADMesh", "admesh is not installed", math.nan, "×", 2, 1)

    for name, unit in (("cone", "triangles"), ("cylinder", "triangles"), ("cup", "corners on a wavy rim")):
        pair = measure(check(name, 30_000), check(name, 3000), times=2, run=runner)
        time_row(f"Check of a {name}, 30,000 / 3,000 {unit}", *pair, 3, 1.5)
    for name in ("cone", "top"):
        seconds, memory = runner(topple("poses", stl(name, 30_000)))
        row(f"Poses of a {name} of 30,000 triangles: memory", f"in {seconds:.2f} s", memory * 2**20 / 1e6, " MB", 500)

    egg = "egg", 1_310_000
    checked, posed, fixed = measure(check(*egg), topple("poses", stl(*egg)), fix(*egg), times=2, run=runner)
    time_row("Poses / check of a scanned egg", posed, checked, 4, 2)
    time_row("Base / check of a scanned egg: time", fixed, checked, 4, 2)
    memory_row("Base / check of a scanned egg: memory", fixed, checked, 4, 2)

    steep = "--min-angle", 30  # More than the post survives, so that it needs a base.
    pair = runner(fix("hair", 2000, *steep)), runner(fix("hair", 200, *steep))
    time_row("Base for hair, 2,000 / 200 cards", *pair, IN_STEP)
    much_hair = runner(check("hair", 20_000))
    time_row("Check of hair, 20,000 / 2,000 cards", much_hair, runner(check("hair", 2000)), IN_STEP)

    interrupt_row("Ctrl+C in the check of 20,000 cards", runner, check("hair", 20_000), much_hair[0])
    interrupt_row("Ctrl+C in the egg's fix", runner, fix(*egg), fixed[0])
