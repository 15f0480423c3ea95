"""`python -m evoku` is the command line."""

import sys

from evoku import _native

sys.exit(_native.main(["evoku", *sys.argv[1:]]))
