import pytest

from shapes import box, write


@pytest.mark.parametrize(
    ("options", "word", "colour", "reason"),
    [
        (["--test=tilt=1"], "Passed", "stands", "It passes its test."),
        (["--test=tilt=1", "--test=tilt=80"], "Failed", "tips", "It fails 1 of 2 tests."),
        (["--test=tilt=1", "--min-angle=80"], "Failed", "tips", "but misses the minimum angle."),
    ],
)
def test_with_tests_the_headline_is_the_exit_code(run, tmp_path, options, word, colour, reason):
    one, other = (write(tmp_path / name, box()) for name in ("a.stl", "b.stl"))
    done = run("check", one, *options, "--report", tmp_path / "a.html")
    assert done.code == (word == "Failed")
    assert f"a.stl: {word.upper()}\n" in done.out
    assert reason in done.out
    assert f'"verdict {colour}"><b>{word}</b>' in (tmp_path / "a.html").read_text(encoding="utf-8")
    table = run("check", one, other, *options, "--jobs=1").out
    assert (table.count(word), "Stands" in table, f"2 {word.lower()}" in table) == (2, False, True)
