"""The group of models with joints. Run by itself, it prints the CPU times of a check, a search and a dragged frame."""

import os
import subprocess
import sys
import time

from measuring import python, row, time_row

LINKS, FRAMES = 6, 30


def arm(sections):
    """A base with six round links, each with so many sections either way, and the options for their hinges."""
    import trimesh

    parts = {"Base": trimesh.creation.box(bounds=[(-200, -150, 0), (200, 150, 60)])}
    hinges = {}
    for number in range(LINKS):
        link = trimesh.creation.capsule(70, 20, count=[sections, sections])
        link.apply_translation((5 * number, 0, 120 * number + 120) - link.centroid)
        parts["L" * (number + 1)] = link
        axis = [(0, 0, 1), (0, 1, 0), (1, 0, 0)][number % 3]
        hinges["L" * (number + 1) + "*"] = ((0, 0, 120 * number + 60), axis, (-100, 100))
    return trimesh.Scene(parts), {
        "up": "z",
        "hinges": hinges,
        "part_masses": dict.fromkeys(parts, 500) | {"Base": 9000},
    }


def seconds(work, times=1):
    start = time.process_time()
    for number in range(times):
        work(number)
    return (time.process_time() - start) / times


def time_arm(sections):
    from topple import check
    from topple.studies.animation import frame_checker, sweeps_of
    from topple.studies.evaluate import open_study

    scene, options = arm(sections)
    check(scene, **options)  # Loads the libraries.
    study, source, _ = open_study(scene, options)
    checker, sweep = frame_checker(study, source), sweeps_of(study, source)[1]
    checker.check(sweep, 0)
    return (
        len(source.mesh.faces),
        seconds(lambda _: check(scene, **options), 3),
        seconds(lambda _: check(scene, **options, worst=True)),
        seconds(lambda n: checker.check(sweep, sweep.duration_s * n / FRAMES, is_quick=True), FRAMES),
    )


def joints(folder):
    one_core = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    for sections in (8, 92):
        count, check, worst, frame = map(
            float, subprocess.check_output(python(__file__, sections), env=one_core).split()
        )
        time_row(f"The worst pose of six joints / one check, {count:,.0f} triangles: CPU time", [worst], [check], 20)
    work = f"Dragging a joint, {count:,.0f} triangles, before drawing"
    row(work, f"{1000 * frame:.0f} ms a frame", 1 / frame, " frames a second", 30, more_is_better=True)


if __name__ == "__main__":
    print(*time_arm(int(sys.argv[1])))
