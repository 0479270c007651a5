"""Fixing every model of a batch that does not stand or fails a test, into a folder."""

import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from topple.analysis.verdict.result import Outcome
from topple.common.choices import TARGETS_DEG
from topple.common.errors import error_message
from topple.common.number_format import format_count
from topple.common.processes import Crashed, core_count, map_in_processes
from topple.common.progress import checkpoint
from topple.common.saving import unused_path
from topple.fixes.combine import method_named
from topple.fixes.options import FixOptions
from topple.fixes.target import meets_target
from topple.studies.batch import CheckTask
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import editable_for, run_fix

_MOST_NAMED = 4
_IN_DOUBT = ("up", "turn", "units", "height")


class _Job(NamedTuple):
    file: str
    task: CheckTask
    method: str
    output: Path


def fix_falling(outcomes: Iterable[Outcome], task: CheckTask, method: str, folder: Path) -> str:
    """Write a fix for each object that needs one, replacing nothing, and return sentences about what was done.

    One whose size or way up is in doubt is passed over: its fix would be for the wrong thing.
    """
    falling = [(each.file, result) for each in outcomes for result in each.rows if result and not meets_target(result)]
    jobs, doubtful = list[_Job](), 0
    for file, result in falling:
        if any(each["option"] in _IN_DOUBT for each in result.suggestions):
            doubtful += 1
            continue
        name = "-".join(filter(None, (Path(file).stem, re.sub(r"[^\w -]", "_", result.object or ""), "fixed")))
        suffix = ".3mf" if method == "ballast" or method_named(method).needs_3mf or result.wall_mm else ".stl"
        output = unused_path(folder / f"{name}{suffix}", [job.output for job in jobs])
        jobs.append(_Job(file, task.for_file(file).with_options(object_name=result.object), method, output))
    failed, cautioned = list[str](), list[str]()
    with closing(map_in_processes(_fix, jobs, core_count())) as answers:
        for done, (index, answer) in enumerate(answers, 1):
            checkpoint(f"Fixed {done:,} of {len(jobs):,}")
            is_written, said = (False, "It crashed.") if isinstance(answer, Crashed) else answer
            if said:
                (cautioned if is_written else failed).append(
                    f"{jobs[index].output.stem.removesuffix('-fixed')}: {said}"
                )
    sentences = [f"Wrote {format_count(len(jobs) - len(failed), 'fixed model')} to {folder}."]
    sentences += (
        [f"Passed over {doubtful:,} whose size or way up is in doubt; take the suggestions first."] if doubtful else []
    )
    problems = [*sorted(failed), *sorted(cautioned)]
    more = [f"And {len(problems) - _MOST_NAMED:,} more."] if len(problems) > _MOST_NAMED else []
    return " ".join([*sentences, *problems[:_MOST_NAMED], *more])


def _fix(job: _Job) -> tuple[bool, str]:
    """Return whether the file was written, and what the user must know. One model must not stop the rest."""
    try:
        before = evaluate_study(*open_study(job.file, job.task.options, job.task.carried_over, True), checking=False)
        editable = editable_for(before, max(TARGETS_DEG["Shelf"], before.study.settings.min_angle_deg))
        outcome = run_fix(before, job.method, FixOptions(), job.output, editable, may_pair=True)
    except Exception as error:  # noqa: BLE001
        return False, error_message(error)
    needs_ballast = bool(outcome.proposal.editable.inserts)
    if needs_ballast or not outcome.proposal.reaches:
        return outcome.proposal.reaches, outcome.description
    return True, " ".join(outcome.cautions)
