"""Keeps how far a student has come, and says what is next."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from topple.hanoi.learn.questions import KINDS, Question, make_question
from topple.hanoi.learn.writing import MENUS

STEPS = ("solve", "write", "answer")
TOWERS = (2, 3, 4)
_RIGHT_OF_EACH_KIND = 2
RIGHT_TO_FINISH = _RIGHT_OF_EACH_KIND * len(KINDS)


@dataclass(frozen=True)
class Progress:
    """A student's place on the path. Its fields are plain JSON, and `read_progress` takes them back."""

    towers: int = 0  # How many of TOWERS have been solved.
    choices: Mapping[str, str] = field(default_factory=lambda: {name: menu[0] for name, menu in MENUS.items()})
    has_written: bool = False
    right: int = 0
    asked: int = 0

    def is_done(self, step: str) -> bool:
        """Return whether one of STEPS has been finished."""
        done = (self.towers >= len(TOWERS), self.has_written, self.right >= RIGHT_TO_FINISH)
        return done[STEPS.index(step)]

    @property
    def is_finished(self) -> bool:
        return all(map(self.is_done, STEPS))

    @property
    def next_step(self) -> str:
        """The first step that is not finished, or else the last, whose questions never run out."""
        return next((step for step in STEPS if not self.is_done(step)), STEPS[-1])

    @property
    def next_tower(self) -> int:
        """The disks of the first tower that is not solved, or of the first of all if every one is."""
        return TOWERS[self.towers % len(TOWERS)]

    def with_tower(self, disks: int) -> "Progress":
        """Return the progress after a tower has been solved."""
        return replace(self, towers=max(self.towers, TOWERS.index(disks) + 1))

    def with_answer(self, is_right: bool) -> "Progress":
        return replace(self, right=self.right + is_right, asked=self.asked + 1)

    def next_question(self, rng: random.Random) -> Question:
        """Return a new question. A kind comes again until it is answered rightly, and the second round has 4 disks."""
        return make_question(KINDS[self.right % len(KINDS)], 3 if self.right < len(KINDS) else 4, rng)


def read_progress(saved: Mapping[str, object]) -> Progress:
    """Return saved progress. Whatever is missing or damaged is as it is at the start."""

    def count(name: str) -> int:
        value = saved.get(name)
        return max(value, 0) if isinstance(value, int) else 0

    chosen = found if isinstance(found := saved.get("choices"), dict) else {}
    choices = {name: chosen[name] if chosen.get(name) in menu else menu[0] for name, menu in MENUS.items()}
    towers, right = min(count("towers"), len(TOWERS)), count("right")
    return Progress(towers, choices, saved.get("has_written") is True, right, max(count("asked"), right))
