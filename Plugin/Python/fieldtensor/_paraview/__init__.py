"""The Python plugin's algorithms. Each has the name of its proxy, and of its file in XML/."""

from .calculator import TensorCalculator, TensorTable
from .channels import SplitChannels, StackChannels
from .model import ApplyModel
from .reader import NumPyTensorReader
from .writer import NumPyTensorWriter

ALGORITHMS = (
    ApplyModel,
    NumPyTensorReader,
    NumPyTensorWriter,
    SplitChannels,
    StackChannels,
    TensorCalculator,
    TensorTable,
)
