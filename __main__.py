"""`python -m cellcite` is the `cellcite` command."""

import sys

from .addin.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
