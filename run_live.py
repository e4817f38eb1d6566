"""`terpsi run`, from a clone."""

import sys

from live.cli.app import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
