"""The data behind the bound on division steps is what its script computes."""

import sys

from support import ROOT, run


def test_the_polygon_is_current() -> None:
    run(sys.executable, ROOT / "scripts/divstep_polygon.py", "--check")
