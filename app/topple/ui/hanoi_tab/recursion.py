"""Explains a step by the recursion: its code, its call stack and its call tree, with a debugger's ways to step."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from topple.hanoi.call_view import view_between_calls, view_of
from topple.hanoi.debugger import Debugger, Path, Stop, narrate
from topple.hanoi.pseudocode import line_number, listing_of, longest_listing, with_value_of_k
from topple.hanoi.solution import Solution
from topple.ui.commands import Command
from topple.ui.hanoi_tab.call_stack import CallStack, Pseudocode
from topple.ui.hanoi_tab.call_tree import CallTree
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.widgets.layout import button, column, frame, label, row, with_role

_SPACING = 6
_LOWEST_TREE = 66  # Pixels at a scale of 1. With less room than this, the stack has it all.
_WIDE = 390  # Pixels at a scale of 1, from which the buttons have their full names.
_WAYS = {  # The button, its menu entry, its key and its tip.
    "Restart": ("Res&tart the recursion", "F10", "Go to before the first call"),
    "Back": ("Step &back", "Shift+F7", "Take back a step"),
    "Into": ("Step &into", "F7", "Run one line, and follow it into a call"),
    "Over": ("Step o&ver", "F8", "Run one line, with the whole of its call"),
    "Out": ("Step o&ut", "F9", "Run until this call has returned"),
}


class RecursionPanel(Explanation):
    """Shows `stop`, the line that is about to run: the next move, unless the user has stepped to another line."""

    def __init__(self) -> None:
        super().__init__()
        self.code, self.stack, self.tree = Pseudocode(), CallStack(), CallTree()
        self.buttons = {
            name: button(name, partial(self._step, name), f"{tip} ({key})") for name, (_, key, tip) in _WAYS.items()
        }
        restart, *others = self.buttons.values()
        self._bar = frame(row(*others, None, restart, spacing=4))
        self.remark = label(role="muted")
        parts = (self.code, self._bar, self.remark, self.stack, self.tree)
        self.setLayout(layout := column(*parts, spacing=_SPACING, grow=self.tree))
        layout.addStretch(0)  # It takes what is left while the tree is hidden.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # It fits itself to its room.
        self._debugger = Debugger(Solution("A", "B"))
        self.stop = self._debugger.start()
        self._earlier: list[Stop] = []  # Where the user stepped from, since the slider last moved.
        self._is_stepping = False
        self.stack.hovered.connect(self._hover)
        self.stack.pressed.connect(lambda index, to_end: self._go_to_call(self.stop.path[: index + 1], to_end))
        self.tree.pressed.connect(self._go_to_call)

    def show_moment(self, moment: Moment) -> None:
        """Show the calls that are under way at a step."""
        if is_new := moment.solution != self._debugger.solution:
            self._debugger = Debugger(moment.solution)
            self._fit()
        debugger, step = self._debugger, moment.step
        if is_new or not self._is_stepping or step != self.stop.step:
            self._is_stepping, self._earlier = False, []
            self.stop = debugger.at_move(step)
        self.stack.show_frames(self.stop.frames, len(moment.solution.start))
        self.tree.show_stop(debugger, self.stop)
        self._hover(self.stack.current)
        with_role(self.remark, "" if self._is_stepping else "muted").setText(self._remark_text())
        for name, each in self.buttons.items():
            each.setEnabled(self._can_step(name))

    def commands(self) -> list[Command]:
        return [
            Command("&Recursion", text, key, partial(self._step, name), partial(self._can_step, name))
            for name, (text, key, _) in _WAYS.items()
        ]

    def controls(self) -> Sequence[QWidget]:
        return [self._bar, self.tree.zoom_bar, *([] if self._is_stepping else [self.remark])]

    def figure(self) -> QWidget | None:
        return self.tree.enlarged() if self._debugger.has_calls else None

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        """Size the stack to whole rows, up to half of the height, and give the tree the rest."""
        solution, row_height = self._debugger.solution, self.stack.row_height
        code = self.code.height_for(longest_listing(solution))
        room = self.height() - code - 2 * _SPACING
        room -= sum(each.sizeHint().height() + _SPACING for each in (self._bar, self.remark) if not each.isHidden())
        spare = room - round(_LOWEST_TREE * text_scale(self))
        rows = min(len(solution.start) + 1, min(room // 2, spare) // row_height)
        has_tree = rows >= 2
        self.code.setFixedHeight(code)
        self.stack.setFixedHeight(row_height * (rows if has_tree else max((room + _SPACING) // row_height, 1)))
        self.tree.setVisible(has_tree and self._debugger.has_calls)
        is_wide = self.width() >= _WIDE * text_scale(self)
        for name in ("Into", "Over", "Out"):
            self.buttons[name].setText(f"Step {name.lower()}" if is_wide else name)

    def _remark_text(self) -> str:
        if not self._debugger.has_calls:
            return "This solution is single moves, with no calls."
        if self._is_stepping or not self.stop.frames:
            return narrate(self.stop)
        return "Each call waits for the one below it. Point at one."

    def _can_step(self, way: str) -> bool:
        if way in ("Restart", "Back"):
            return self.stop.path != (0,) or (way == "Back" and bool(self._earlier))
        return bool(self.stop.frames) or (way != "Out" and self.stop.item is not None)

    def _step(self, way: str) -> None:
        """Step in one of `_WAYS`. Back undoes the user's own steps first, however far each went."""
        debugger = self._debugger
        ways: dict[str, Callable[[Stop], Stop]] = {
            "Restart": lambda _: debugger.start(),
            "Into": debugger.step_into,
            "Over": debugger.step_over,
            "Out": debugger.step_out,
        }
        if way == "Back":
            stop = self._earlier.pop() if self._earlier else debugger.step_back(self.stop)
        else:
            self._earlier.append(self.stop)
            stop = ways[way](self.stop)
        self.stack.current = -1  # A pointer that rests on the stack must not hold the code at another call.
        self._go_to(stop)
        self.tree.reveal()

    def _go_to_call(self, path: Path, to_end: bool) -> None:
        self._earlier.append(self.stop)
        self._go_to(self._debugger.exit(path) if to_end else self._debugger.entry(path))

    def _go_to(self, stop: Stop) -> None:
        self.stop, self._is_stepping = stop, True
        self.jumped.emit(stop.step)

    def _hover(self, index: int) -> None:
        """Show the code of call `index`, and show that call on the board.

        For -1 it is the innermost call, which the board shows only if the user has stepped to it.
        """
        frames = self.stack.frames
        is_chosen = (index >= 0 or self._is_stepping) and not self.isHidden()  # The pointer may leave a hidden page.
        if not frames:
            self.code.show_line(longest_listing(self._debugger.solution), None)
            self.highlighted.emit(view_between_calls(self._debugger, self.stop) if is_chosen else None)
            return
        frame, listing = frames[index], listing_of(frames, index)
        self.code.show_line(with_value_of_k(listing, frame.call), line_number(frame, listing))
        self.highlighted.emit(view_of(self._debugger, frame) if is_chosen else None)
