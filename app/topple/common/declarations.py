"""Values that are declared once: their key in a saved file, their range, their option and their help.

A frozen dataclass derives from `Declared` and gives each field with `declare`. Checking, saving, loading,
command-line options, Python keywords and the ranges of controls all follow from that.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from difflib import get_close_matches
from enum import Enum, IntEnum, auto
from functools import cache
from numbers import Real
from typing import Any, Self

from topple.common.errors import ToppleError, UnknownOptionError
from topple.common.units import read_quantity


class Kind:
    """The values that a field may take."""

    repeatable = False  # The option may be given many times, and each time adds an item to a list.

    def check(self, value: Any) -> Any:
        """Return the value in its one, hashable form, or raise ToppleError."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """Return the value that an option's text stands for. Raises ValueError if it is written wrongly."""
        return text


@dataclass(frozen=True)
class Number(Kind):
    """A number from `low` to `high`. `name` begins a sentence, as in "The height".

    If it has a unit, a text with any unit of that kind will do too: "7.5cm".
    """

    name: str
    low: float
    high: float
    unit: str = ""

    def check(self, value: Any) -> float:
        if isinstance(value, str) and self.unit:
            try:
                value = read_quantity(value, self.unit)
            except ToppleError as error:
                raise ToppleError(f"{self.name} cannot be read. {error}") from None
        if not _is_within(value, self.low, self.high):
            limits = f"from {self.low:g} to {self.high:g} {self.unit}".strip()
            raise ToppleError(f"{self.name} must be a number {limits}, not {value}.")
        return float(value)

    def parse(self, text: str) -> float | str:
        return text if self.unit else float(text)


@dataclass(frozen=True)
class Numbers(Kind):
    """Exactly `count` numbers, none farther from zero than `limit`."""

    name: str
    count: int
    limit: float

    def check(self, value: Any) -> tuple[float, ...]:
        numbers = as_list(value)
        if len(numbers) != self.count or not all(_is_within(n, -self.limit, self.limit) for n in numbers):
            limits = f"from -{self.limit:g} to {self.limit:g}"
            raise ToppleError(f"{self.name} must be {self.count} numbers {limits}, not {value}.")
        return tuple(map(float, numbers))

    def parse(self, text: str) -> tuple[float, ...]:
        return tuple(map(float, text.split(",")))


@dataclass(frozen=True)
class OneOf(Kind):
    """One word from a fixed list."""

    name: str
    choices: Collection[str]

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise ToppleError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}.")
        return value

    def parse(self, text: str) -> str:
        return text.lower()


@dataclass(frozen=True)
class Rows(Kind):
    """A list of named tuples, whose fields have the given kinds. Each is saved as a list."""

    name: str
    row: Callable[..., Any]
    kinds: tuple[Kind, ...]
    least: int = 0

    def check(self, value: Any) -> tuple[Any, ...]:
        rows = [as_list(row) for row in as_list(value)]
        if len(rows) < self.least or any(len(row) != len(self.kinds) for row in rows):
            raise ToppleError(f"{self.name} must be a list, with {len(self.kinds)} numbers for each.")
        return tuple(self.row(*(kind.check(each) for kind, each in zip(self.kinds, row, strict=True))) for row in rows)


class Flag(Kind):
    """On or off. Its option takes no value."""

    def check(self, value: Any) -> bool:
        return bool(value)


class Text(Kind):
    """A name."""

    def check(self, value: Any) -> str:
        return str(value)


class Names(Kind):
    """A list of names. One name alone is a list of one."""

    repeatable = True

    def check(self, value: Any) -> tuple[str, ...]:
        return tuple(map(str, [value] if isinstance(value, str) else as_list(value)))


class Lifetime(Enum):
    """How long a setting lasts."""

    UNTIL_FIX = auto()  # A fix builds it into the mesh, so it then goes back to its default.
    THIS_MODEL = auto()  # It outlasts a fix, but means nothing for another model.
    NEXT_MODEL = auto()  # It also carries over to the next model that the window opens.


class Stage(IntEnum):
    """Where a setting that changes the shape acts, on the way from a file's mesh to the solids that are judged."""

    POSE = auto()
    SHELLS = auto()
    CLEANING = auto()  # What is not the thing itself is left out.
    MOVES = auto()
    PARTS = auto()  # They are switched on and off.
    OBJECTS = auto()


@dataclass(frozen=True)
class Declaration:
    """All that is said about one field."""

    key: str  # Its name in saved files and in JSON. It never changes, even if the field is renamed.
    kind: Kind
    default: Any = MISSING  # None, as a default, also allows None as a value.
    option: str = ""  # The flag, and after a space the placeholder for its value: "--height MM".
    help: str = ""
    group: str = ""  # Its heading in `--help`.
    lifetime: Lifetime = Lifetime.THIS_MODEL
    stage: Stage | None = None  # None if it does not change the shape.
    replaces: tuple[str, ...] = ()  # Fields that go back to their defaults when this one alone is changed.


def declare(key: str, kind: Kind, default: Any = MISSING, option: str = "", help: str = "", **more: Any) -> Any:
    """Return a dataclass field that carries a `Declaration` with these values."""
    return field(default=default, metadata={"declaration": Declaration(key, kind, default, option, help, **more)})


@dataclass(frozen=True)
class Declared:
    """A frozen dataclass whose declared fields are checked when it is made, and that can be saved."""

    def __post_init__(self) -> None:
        for name, declared in self.declarations().items():
            if (value := getattr(self, name)) is not declared.default:
                object.__setattr__(self, name, declared.kind.check(value))

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Declaration]:
        """Return the declaration of each field, by the field's name."""
        return {each.name: each.metadata["declaration"] for each in fields(cls) if each.metadata}

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return some fields' values in the form that the class keeps, and refuse a misspelt or impossible one."""
        check_keywords(options, cls)
        made = cls(**options)
        return {name: getattr(made, name) for name in options}

    def to_stored(self) -> dict[str, Any]:
        """Return the values by their keys, ready for JSON."""
        return {each.key: getattr(self, name) for name, each in self.declarations().items()}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """Undo `to_stored`. A key that is left out takes its default; an unknown one raises KeyError."""
        names = {each.key: name for name, each in cls.declarations().items()}
        return cls(**{names[key]: value for key, value in stored.items()})


def check_keywords(given: Iterable[str], *owners: type[Declared]) -> None:
    """Refuse a keyword that none of the classes declares, and name the nearest that one does."""
    known = {name: each for owner in owners for name, each in owner.declarations().items()}
    for keyword in given:
        if keyword not in known:
            flags = {each.option.partition(" ")[0][2:].replace("-", "_"): name for name, each in known.items()}
            spellings = flags | {name: name for name in known}
            nearest = spellings[get_close_matches(keyword, spellings, 1, cutoff=0)[0]]
            raise UnknownOptionError(f"There is no option {keyword!r}; did you mean {nearest!r}?")


def as_list(values: Any) -> list[Any]:
    """Return the items of anything that has items, and refuse anything else."""
    if not isinstance(values, Iterable):
        raise ToppleError(f"Give a list, not {values!r}.")
    return list(values)


def _is_within(value: Any, low: float, high: float) -> bool:
    return bool(isinstance(value, Real) and not isinstance(value, bool) and value <= high and not value < low)
