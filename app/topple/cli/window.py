"""`topple [FILE]`: the window."""

import gc
from pathlib import Path
from typing import Any

from topple import __version__
from topple.cli.display import require_display
from topple.cli.terminal import expand_patterns
from topple.common.errors import ToppleError
from topple.common.saving import check_target
from topple.studies.targets import files_read_for

_OTHER_COMMANDS = """\
commands that need no window (each has its own --help):
  topple check FILE...   say whether models stand
  topple poses FILE      list the ways that a model can rest
  topple fix FILE        make a model stand
  topple frames FILE     check every frame of an animation
  topple hanoi DISKS     show any step of the Tower of Hanoi
"""


def run(arguments: list[str]) -> int:
    files, settings, screenshot = _parse(arguments) if arguments else ([], {}, None)  # Options take time to load.
    require_display()
    gc.disable()  # The window collects garbage by itself, and loading it makes none.
    try:
        from topple.ui.application import start
    except ImportError as error:
        raise ToppleError(f"Qt cannot load ({error}). scripts/run installs what it needs.") from error
    return start(files, settings, screenshot)


def _parse(arguments: list[str]) -> tuple[list[Path], dict[str, Any], Path | None]:
    from argparse import RawDescriptionHelpFormatter

    from topple.analysis.settings.declared import Settings
    from topple.cli.options import GroupedParser, add_options, given_options

    parser = GroupedParser(
        "topple",
        "[FILE...]",
        description="Open the Topple window; with FILE, on the Stability tab.",
        epilog=_OTHER_COMMANDS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="models, studies, zips, folders or lists of moves")
    parser.add_argument("--screenshot", type=Path, metavar="PNG", help="check, save a picture and exit")
    parser.add_argument("--version", action="version", version=f"Topple {__version__}")
    add_options(parser, Settings)
    options = parser.parse_intermixed_args(arguments)
    settings = given_options(options, Settings)
    files = list(map(Path, expand_patterns(options.files)))
    if options.screenshot:
        check_target(options.screenshot, files_read_for(files))
    return files, settings, options.screenshot
