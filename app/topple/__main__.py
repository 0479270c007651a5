"""`python -m topple`."""

import sys

from topple.cli import main

if __name__ == "__main__":
    sys.exit(main())
