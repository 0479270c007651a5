"""The command-line options that follow from declared settings."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from topple.common.declarations import Declaration, Declared, Flag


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
