"""The command-line options that follow from declared settings."""

from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from topple.common.declarations import Declaration, Declared, Flag

# The headings of `--help`, in order, with the options that each takes from wherever they were declared. Others
# follow under their declared headings.
_COMMON = "common options"
_FIRST = "--output --method --height --units --up --material --infill --wall --min-angle --report --csv --json"
_LAST = {
    "what to leave out": "--only --without --without-supports --without-inner-skin --without-floor --without-crumbs",
    "clips, moves and joints": "--animation --time --move --hinge --slide --joint --worst",
    "parts and objects": "--shells --together --separate --object",
    "finer print settings": "--top --bottom --solid-area --solid-beyond --ignore-project --slicer",
}


class GroupedParser(ArgumentParser):
    """A parser whose help begins with a short usage and the common options, and ends with the rare ones."""

    def __init__(self, prog: str, needed: str, **more: Any) -> None:
        super().__init__(prog, f"%(prog)s {needed} [options]", **more)

    def format_help(self) -> str:
        by_flag = {flag: action for action in self._actions for flag in action.option_strings}

        def named(flags: str) -> list[Action]:
            return [by_flag[flag] for flag in flags.split() if flag in by_flag]

        first, last = named(_FIRST), {title: named(flags) for title, flags in _LAST.items()}
        moved = {*first, *(action for actions in last.values() for action in actions)}
        files, own, *declared = (
            (group.title, [action for action in group._group_actions if action not in moved])
            for group in self._action_groups
        )
        formatter = self.formatter_class(prog=self.prog)
        formatter.add_text(self.format_usage())
        formatter.add_text(self.description)
        for title, actions in (
            ("files", files[1]),
            (_COMMON, first),
            ("more options", own[1]),
            *declared,
            *last.items(),
        ):
            formatter.start_section(title)
            formatter.add_arguments(actions)
            formatter.end_section()
        formatter.add_text(self.epilog)
        return formatter.format_help()


def add_options(parser: ArgumentParser, owner: type[Declared]) -> None:
    """Add an option for each field that the class declares. One that is not given is left out of the result."""
    groups: dict[str, Any] = {}
    for name, declared in owner.declarations().items():
        if declared.group not in groups:
            groups[declared.group] = parser.add_argument_group(declared.group, argument_default=SUPPRESS)
        flag, _, placeholder = declared.option.partition(" ")
        add = partial(groups[declared.group].add_argument, flag, dest=name, help=_help_text(declared))
        if isinstance(declared.kind, Flag):
            add(action="store_true")
        else:
            action = "append" if declared.kind.repeatable else "store"
            add(action=action, metavar=placeholder, type=partial(_parse, declared))


def given_options(parsed: Namespace, owner: type[Declared]) -> dict[str, Any]:
    """Return the class's options that the user gave, by their Python keywords, once they have been checked."""
    return owner.checked({name: getattr(parsed, name) for name in owner.declarations() if name in parsed})


def _help_text(declared: Declaration) -> str:
    text = declared.help + ("; repeatable" if declared.kind.repeatable else "")
    if isinstance(declared.default, str | float):
        text += f" ({str(declared.default).removesuffix('.0')})"
    return text.replace("%", "%%")


def _parse(declared: Declaration, text: str) -> Any:
    try:
        return declared.kind.parse(text)
    except ValueError:
        raise ArgumentTypeError(f"write it as {declared.option}, not {text!r}") from None
