import re

import pytest

from topple.analysis.settings.declared import Settings
from topple.cli import main


@pytest.mark.parametrize("command", [[], ["check"], ["fix"], ["poses"], ["frames"]], ids=str)
def test_help_begins_with_the_common_options_and_lists_every_option_once(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    text = capsys.readouterr().out
    flags = re.findall(r"^  (?:-\w(?: \w+)?, )?(--[\w-]+)", text, re.MULTILINE)
    assert len(flags) == len(set(flags))
    assert {each.option.split()[0] for each in Settings.declarations().values()} < set(flags)
    assert {"--height", "--up", "--material", "--min-angle"} < set(flags[:10])
    assert text.splitlines().index("common options:") < 10
