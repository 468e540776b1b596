"""Small ONNX models, and ONNX Runtime's own answer to a whole tensor."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from fixtures import real_file

onnx = pytest.importorskip("onnx")
numpy_helper = pytest.importorskip("onnx.numpy_helper")
onnxruntime = pytest.importorskip("onnxruntime")

FLOAT = onnx.TensorProto.FLOAT


class Network:
    """Each method appends a layer. None in the shape is a free length."""

    def __init__(self, *shape, element=FLOAT):
        self.inputs = [onnx.helper.make_tensor_value_info("t0", element, shape)]
        self.rank = len(shape) - 2
        self.nodes, self.constants = [], []

    def add(self, operator, *operands, **attributes):
        """An operand is an array, the name of an earlier value, or "" for none."""
        inputs = [f"t{len(self.nodes)}"]
        for operand in operands:
            if not isinstance(operand, str):
                name = f"c{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(operand, name))
                operand = name
            inputs.append(operand)
        output = f"t{len(self.nodes) + 1}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [output], **attributes))
        return self

    def conv(self, inputs, outputs, reach=1, pad=None):
        generator = np.random.default_rng(len(self.nodes))
        weights = generator.normal(size=(outputs, inputs, *[3] * self.rank)) / 3**self.rank
        return self.add(
            "Conv",
            np.float32(2 * weights),
            np.float32(generator.normal(size=outputs) / 10),
            dilations=[reach] * self.rank,
            pads=[reach if pad is None else pad] * 2 * self.rank,
        ).add("Tanh")

    def pool(self, factor):
        return self.add("MaxPool", kernel_shape=[factor] * self.rank, strides=[factor] * self.rank)

    def enlarge(self, factor):
        return self.add("Resize", "", np.float32([1, 1, *[factor] * self.rank]))

    def save(self, path="model.onnx", element=FLOAT, outputs=()):
        values = [f"t{len(self.nodes)}", *outputs]
        declared = [onnx.helper.make_tensor_value_info(name, element, None) for name in values]
        graph = onnx.helper.make_graph(self.nodes, "test", self.inputs, declared, self.constants)
        opset = [onnx.helper.make_opsetid("", 14)]
        onnx.save(onnx.helper.make_model(graph, opset_imports=opset, ir_version=7), str(path))
        return str(Path(path).resolve())


def free(channels, rank=3):
    return Network(None, channels, *[None] * rank)


def own_answer(path, tensor):
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return session.run(None, {session.get_inputs()[0].name: tensor})[0]


def freed_meshnet():
    """It has only convolutions, so it takes any shape."""
    model = onnx.load(real_file("models/meshnet.onnx"))
    for value in (*model.graph.input, *model.graph.output):
        for axis, name in zip(value.type.tensor_type.shape.dim[2:], "zyx"):
            axis.dim_param = name
    onnx.save(model, "meshnet.onnx")
    return "meshnet.onnx"


def scan():
    with gzip.open(real_file("models/t1_crop.nii.gz")) as file:
        return np.frombuffer(file.read()[-(256**3) :], np.uint8).reshape(1, 256, 256, 256)
