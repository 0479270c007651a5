"""The studies that a user has gone through. An edit makes a new history, and undo moves an index."""

from dataclasses import dataclass, replace

from topple.studies.study import Study


@dataclass(frozen=True)
class History:
    studies: tuple[Study, ...]
    index: int = 0
    gesture: object = None  # What made the current study, if more of the same may follow.

    @property
    def current(self) -> Study:
        return self.studies[self.index]

    def with_edit(self, study: Study, gesture: object = None) -> "History":
        """Return it with a new current study. Edits of one `gesture`, such as a drag, are undone together."""
        if study == self.current:
            return self
        index = self.index if gesture is not None and gesture is self.gesture else self.index + 1
        return History((*self.studies[:index], study), index, gesture)

    def with_current(self, study: Study) -> "History":
        """Return it with another form of the current study, which is no edit."""
        return replace(self, studies=(*self.studies[: self.index], study, *self.studies[self.index + 1 :]))

    def can_move(self, steps: int) -> bool:
        return 0 <= self.index + steps < len(self.studies)

    def moved(self, steps: int) -> "History":
        """Return it so many edits later, or earlier if `steps` is negative."""
        return replace(self, index=self.index + steps, gesture=None)
