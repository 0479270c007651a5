"""Marks the lists of a class against one puzzle."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.hanoi.assignment import Assignment
from topple.hanoi.diagnosis import Diagnosis, bugs_for, diagnose
from topple.hanoi.doubts import doubt_about_fault, doubts_about_text, why_unread
from topple.hanoi.lists.entries import AboutLine
from topple.hanoi.notation import guess_disks_in, read_moves
from topple.hanoi.review import Review, review
from topple.hanoi.rules import MAX_DISKS, is_tower, third_peg
from topple.hanoi.submissions import Submission, Submissions, passed_over

T = TypeVar("T")
Vote = TypeVar("Vote", int, str)
HEADLINES = {
    "correct": "Correct",
    "wasteful": "Solved, not shortest",
    "wrong_peg": "Wrong peg",
    "unfinished": "Unfinished",
    "illegal": "Illegal move",
    "rejected": "Not accepted",
    "unread": "Not read",
}
_WAITING = {"unsure": "unsure", "unread": "not read"}


@dataclass(frozen=True, eq=False)
class Mark:
    """What was found in one list. If it could not be read, `review` is None and `error` says why.

    `doubts` name the guesses on which the verdict rests. `other` is the mark with two pegs the other way round, if
    their names do not tell them apart. `ruling` is the verdict that the teacher has given.
    """

    submission: Submission
    text: str = ""
    error: str = ""
    review: Review | None = None
    diagnosis: Diagnosis | None = None
    doubts: Sequence[str] = ()
    other: "Mark | None" = None
    ruling: str = ""

    @property
    def unsure(self) -> bool:
        return bool(self.doubts) and not self.ruling

    @property
    def doubted_line(self) -> int | None:
        """The first line of the file that a doubt names, while the verdict is unsure."""
        return next((each.line for each in self.doubts if isinstance(each, AboutLine) and self.unsure), None)

    @property
    def solves(self) -> bool:
        return self.verdict in ("correct", "wasteful")

    @property
    def headline(self) -> str:
        """The verdict in words, with a question mark if it is unsure."""
        return HEADLINES[self.verdict] + "?" * self.unsure

    @property
    def remarks(self) -> list[str]:
        """Sentences on how the list was read, without the doubts."""
        settled = ["The teacher settled this verdict."] if self.ruling else []
        if not self.review:
            return settled
        listing = self.review.listing
        return (
            settled
            + listing.remarks
            + [each for each in (listing.peg_doubt, listing.crash) if each and each not in self.doubts]
        )

    def settled(self, is_right: bool) -> "Mark":
        """Return the mark as the teacher has ruled, by the reading that agrees if there is one."""
        agreeing = [each for each in (self, self.other) if each and each.review and each.solves == is_right]
        if agreeing:
            return replace(agreeing[0], submission=self.submission, doubts=self.doubts, ruling=agreeing[0].verdict)
        return replace(self, diagnosis=None, ruling="correct" if is_right else "rejected")

    @property
    def verdict(self) -> str:
        """One of the keys of HEADLINES."""
        if self.ruling:
            return self.ruling
        if not (reviewed := self.review):
            return "unread"
        if reviewed.solves:
            return "correct" if reviewed.wasted_step is None else "wasteful"
        return "illegal" if reviewed.illegal else "wrong_peg" if reviewed.ends_on_wrong_peg else "unfinished"

    @property
    def summary(self) -> str:
        """A few words for a table: the likely bug, or else how far the list got."""
        if self.doubts or self.ruling:
            return "unsure" if self.unsure else "settled by you"
        if not (reviewed := self.review):
            return ""
        if self.diagnosis and self.diagnosis.bugs:
            return ", or ".join(bug.name.lower() for bug in self.diagnosis.bugs)
        if reviewed.illegal:
            return f"move {reviewed.total_moves + 1:,}"
        return format_count(reviewed.total_moves, "move")


@dataclass(frozen=True)
class ClassMarks:
    """The marks in name order. `notes` say what was assumed for all of them, and what was passed over."""

    marks: Sequence[Mark]
    notes: Sequence[str]
    submissions: Submissions

    def heading(self) -> str:
        """Return how many lists are correct, and how many wait for the teacher."""
        counts = Counter("unsure" if mark.unsure else mark.verdict for mark in self.marks)
        waiting = [f"{counts[key]:,} {name}" for key, name in _WAITING.items() if counts[key]]
        return ", ".join([f"{counts['correct']:,} of {len(self.marks):,} correct", *waiting])

    def tally(self) -> str:
        """Return how many lists have each verdict, such as "2 correct, 1 wrong peg"."""
        counts = Counter("unsure" if mark.unsure else mark.verdict for mark in self.marks)
        names = HEADLINES | {"wasteful": "not shortest", "illegal": "illegal", "unsure": "unsure"}
        return ", ".join(f"{counts[key]:,} {name.lower()}" for key, name in names.items() if counts[key])


def mark_class(submissions: Submissions, assignment: Assignment, most_disks: int = MAX_DISKS) -> ClassMarks:
    """Mark every list against the same disks and goal. Where the assignment sets neither, most lists decide.

    A list that cannot be read gets a mark that says so. No more than `most_disks` are ever assumed.
    """
    if assignment.pegs != 3:
        raise ToppleError("Lists are marked on three pegs; choose the classic, cyclic or adjacent rules.")
    rules = assignment.rules
    marks = [_read(each) for each in _with_progress("Reading", submissions.lists)]
    start, assumed, notes = assignment.start, [], []
    if not assignment.fixes_disks:
        sizes = [guess_disks_in(mark.text) for mark in _with_progress("Counting the disks of", marks)]
        if disks := _commonest(size for size in sizes if size and size <= most_disks):
            start = start[0] * disks
            assumed.append(format_count(disks, "disk"))
        else:
            notes.append(f"The number of disks is not set, and cannot be told; marked for {len(start)}.")
    goal = assignment.goal_for(len(start))
    marks = [_review(mark, start, goal, rules) for mark in _with_progress("Playing", marks)]
    marks, side_files = _split_off_side_files(marks)
    reviews = [mark.review for mark in marks if mark.review]
    if not goal and (goal := _commonest(map(_intended_goal, [each for each in reviews if each.solves] or reviews))):
        assumed.append(f"goal {goal[0]}")
    marks = [_review_and_diagnose(mark, goal) for mark in _with_progress("Diagnosing", marks)]
    is_goal_binding = bool(assignment.goal or reviews[1:])
    marks = [_with_doubts(mark, is_goal_binding, notes) for mark in marks]
    if assumed:
        notes.append(f"Assumed from {'most of the class' if reviews[1:] else 'the list'}: {', '.join(assumed)}.")
    notes = [*(notes if reviews else []), *submissions.notes, *passed_over(side_files, "no moves")]
    return ClassMarks(_with_distinct_names(marks), notes, submissions)


def _with_progress(verb: str, items: Sequence[T]) -> Iterator[T]:
    """Yield the items, and report the progress before each."""
    for number, item in enumerate(items, 1):
        checkpoint(f"{verb} list {number:,} of {len(items):,}")
        yield item


def _commonest(values: Iterable[Vote]) -> Vote | None:
    """Return the commonest value. A tie goes to the greater: bugs tend to lose disks, and most texts end on C."""
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value)) if counts else None


def _read(submission: Submission) -> Mark:
    try:
        return Mark(submission, submission.read())
    except ToppleError as error:
        return Mark(submission, error=str(error))


def _review(mark: Mark, start: str, goal: str | None, rules: str) -> Mark:
    if mark.error:
        return mark
    try:
        return replace(mark, review=review(read_moves(mark.text, start), start, goal, rules))
    except ToppleError as error:
        return replace(mark, error=why_unread(mark.text, str(error)))


def _split_off_side_files(marks: Sequence[Mark]) -> tuple[list[Mark], list[Path]]:
    """Return the marks that get a row, and the files, such as a README, that lie beside a student's one list."""
    lists: Counter[Path | None] = Counter(
        mark.submission.folder for mark in marks if mark.review and mark.submission.folder
    )
    beside = {Path(mark.submission.file).parent for mark in marks if mark.review and lists[mark.submission.folder] == 1}
    side = {mark for mark in marks if not mark.review and Path(mark.submission.file).parent in beside}
    numbered: dict[tuple[str, str], list[Mark]] = defaultdict(list)  # Here it is certain whose each file is.
    for mark in marks:
        if mark.submission.number:
            numbered[mark.submission.student, mark.submission.number].append(mark)
    for own in numbered.values():
        side |= set(own) - set([mark for mark in own if mark.review] or own[:1])
    return [mark for mark in marks if mark not in side], sorted(Path(mark.submission.file) for mark in side)


def _with_distinct_names(marks: Sequence[Mark]) -> list[Mark]:
    """Return the marks, with the file or number added to each student's name that several of them share."""
    rows = Counter(mark.submission.student for mark in marks)
    own_rows = Counter((mark.submission.student, mark.submission.number) for mark in marks)

    def renamed(each: Submission) -> Submission:
        path = Path(each.file)
        rest = f"/{path.relative_to(each.folder).as_posix()}" if each.folder else path.suffix
        if each.number:
            rest = f" ({each.number})" if own_rows[each.student, each.number] == 1 else f"/{path.name}"
        return replace(each, student=each.student + rest) if rows[each.student] > 1 else each

    return [replace(mark, submission=renamed(mark.submission)) for mark in marks]


def _intended_goal(reviewed: Review) -> str:
    """Return the goal that a list heads for, unless only the other one lets a known bug explain the list."""
    if reviewed.solves or not is_tower(reviewed.start) or bugs_for(reviewed, reviewed.goal):
        return reviewed.goal
    other = third_peg(reviewed.start[0], reviewed.goal[0]) * len(reviewed.start)
    return other if bugs_for(reviewed, other) else reviewed.goal


def _review_and_diagnose(mark: Mark, goal: str | None) -> Mark:
    """Return a mark with its review against the class's goal, and its diagnosis."""
    if not (reviewed := mark.review):
        return mark
    if reviewed.goal != goal:
        reviewed = review(reviewed.listing, reviewed.start, goal, reviewed.rules)
    return replace(mark, review=reviewed, diagnosis=diagnose(reviewed))


def _with_doubts(mark: Mark, is_goal_binding: bool, shared: Sequence[str]) -> Mark:
    """Return a mark with the guesses that its verdict rests on. One that changes no verdict is not among them."""
    if not (reviewed := mark.review):
        return mark
    listing, other = reviewed.listing, None
    doubts = [*shared, *listing.doubts, *([listing.crash] if listing.crash and reviewed.solves else [])]
    has_bug = bool(mark.diagnosis and mark.diagnosis.bugs)
    doubts += doubts_about_text(reviewed, mark.text, has_bug) or doubt_about_fault(reviewed, mark.text, has_bug)
    if listing.peg_doubt and is_goal_binding:
        a, b = (peg for peg in "ABC" if peg != listing.entries[0].source)
        swap = str.maketrans(a + b, b + a)
        entries = [
            each._replace(source=each.source.translate(swap), target=each.target.translate(swap))
            for each in listing.entries
        ]
        swapped = replace(listing, entries=entries, remarks=[f"Pegs {a} and {b} were then taken the other way round."])
        again = review(swapped, reviewed.start, reviewed.goal, reviewed.rules)
        other = replace(mark, review=again, diagnosis=diagnose(again))
        doubts += [listing.peg_doubt] if other.verdict != mark.verdict else []
    return replace(mark, doubts=doubts, other=other)
