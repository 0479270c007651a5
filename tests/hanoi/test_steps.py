import pytest

from topple import ToppleError
from topple.hanoi.steps import format_duration, parse_step

TOTAL = 2**64 - 1


@pytest.mark.parametrize(
    ("text", "step"),
    [
        *[
            (text, 10**6)
            for text in ("1,000,000", "1 000 000", "1\u202f000\u202f000", "1.000.000", "1e6", " 1000000\n")
        ],
        *[(text, 2**63) for text in ("2^63", "2**63", "50%", "50 %")],
        ("2^64 - 1", TOTAL),
        ("100%", TOTAL),
        ("12,5%", 2**61),
        ("0b1101", 13),
        ("0xFF", 255),
        ("9007199254740993", 2**53 + 1),
    ],
)
def test_spellings(text, step):
    assert parse_step(text, TOTAL) == step


@pytest.mark.parametrize("text", ["", "x", "-1", "1.5", "1,5", "2^64", "101%", "9^999999999", "9" * 9000, "0b2", "²"])
def test_a_bad_entry_says_what_is_allowed(text):
    with pytest.raises(ToppleError, match=str(TOTAL)):
        parse_step(text, TOTAL)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (1, "1 second"),
        (63, "1.1 minutes"),
        (2**32, "136 years"),
        (TOTAL, "585 billion years"),
        (3**64, "109 sextillion years"),
    ],
)
def test_durations(seconds, words):
    assert format_duration(seconds) == words
