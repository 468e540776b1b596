"""Fused tensor math on simulation fields, and fields as channel-axis tensors."""

from ._errors import Error, ProgramWarning
from ._evaluate import evaluate
from ._native import version as _version
from ._report import report

__version__: str = _version
__all__ = ["Error", "ProgramWarning", "evaluate", "report"]
