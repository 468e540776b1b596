import sys
from pathlib import Path

from fixtures import log  # noqa: F401

TESTING = Path(__file__).parents[2]
sys.path += [str(TESTING / "Python/calculator"), str(TESTING / "GUI")]
