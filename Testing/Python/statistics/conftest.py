import sys
from pathlib import Path

from fixtures import log  # noqa: F401

# A table is tested with the helpers of the calculator and of its panel.
TESTING = Path(__file__).parents[2]
sys.path += [str(TESTING / "Python/calculator"), str(TESTING / "GUI")]
