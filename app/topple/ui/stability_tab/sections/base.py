"""What the sections have in common."""

from topple.ui.stability_tab.bench import Bench
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.state import State
from topple.ui.widgets.section import Section


class BenchSection(Section):
    """Follows the bench while it is open, and costs nothing while it is folded."""

    def __init__(self, title: str, bench: Bench, view: ModelView) -> None:
        super().__init__(title)
        self.bench, self.view = bench, view
        bench.changed.connect(self.refresh)
        self.toggled.connect(self._toggle)

    def show_state(self, state: State) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """It has been folded: take back whatever it has put into the view."""
        self.view.ask_for_point(None)

    def refresh(self) -> None:
        if self.is_open and self.bench.state:
            self.show_state(self.bench.state)

    def _toggle(self, is_open: bool) -> None:
        if is_open:
            self.refresh()
        else:
            self.leave()
