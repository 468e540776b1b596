"""Fused tensor math on simulation fields, and fields as channel-axis tensors."""

from ._errors import Error, ProgramWarning
from ._evaluate import Session, evaluate, table
from ._from_tensor import from_tensor
from ._model import apply_model
from ._native import version as _version
from ._report import report
from ._scaling import Scaling
from ._series import Series
from ._tensor import Affine, Metrics, Tensor
from ._to_tensor import to_tensor

__version__: str = _version
__all__ = [
    "Affine",
    "Error",
    "Metrics",
    "ProgramWarning",
    "Scaling",
    "Series",
    "Session",
    "Tensor",
    "apply_model",
    "evaluate",
    "from_tensor",
    "report",
    "table",
    "to_tensor",
]
