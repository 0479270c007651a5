"""Start Topple from a checkout: `python main.py [ARGS]`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent / "app"))
    from topple.cli import main

    sys.exit(main())
