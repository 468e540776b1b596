""".onnx files, against ONNX Runtime's own answer to the whole tensor."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from images import field, image_of, noise
from networks import Network, free, freed_meshnet, numpy_helper, onnx, own_answer, scan
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("error::fieldtensor.ProgramWarning")

U = noise(3, 12, 20, 52)
TYPES = onnx.TensorProto


def prediction(path, values=U, **arguments):
    out = ft.apply_model(image_of(U=values), path, "U", outputs="y=0:", suffix="", **arguments)
    return field(out, "y")


def layers(network):
    return network.conv(3, 4).conv(4, 2, reach=2)


def test_free_shapes():
    path = layers(free(3)).save()
    expected = own_answer(path, U[None])[0]
    assert_array_equal(prediction(Path(path)), expected)
    assert_allclose(prediction(path, tile=14, halo=3), expected, atol=1e-6)
    with pytest.warns(ft.ProgramWarning, match="halo of 2 is too short.* at least 3 samples"):
        prediction(path, tile=12, halo=2)


@pytest.mark.parametrize("shape", [(1, 3, 12, 16, 16), (2, 3, None, 11, 48), (None, 3, 12, 20, 52)])
def test_fixed_shapes_end_at_the_edge_of_the_image(shape):
    expected = own_answer(layers(free(3)).save("free.onnx"), U[None])[0]
    assert_allclose(prediction(layers(Network(*shape)).save(), halo=3), expected, atol=1e-6)


def test_a_short_halo_is_caught_where_no_other_tile_fits():
    with pytest.warns(ft.ProgramWarning, match="too short"):
        prediction(free(3).conv(3, 1, reach=9).save(), tile=(32, 0, 0), halo=8)
    with pytest.warns(ft.ProgramWarning, match="too short"):
        prediction(Network(1, 3, 12, 20, 48).conv(3, 1, reach=23).save())


def test_a_small_image_is_padded_for_a_fixed_shape():
    path, report = layers(Network(1, 3, 16, 32, 52)).save(), {}
    padded = np.pad(U, [(0, 0), (0, 4), (0, 12), (0, 0)])
    expected = own_answer(path, padded[None])[0, :, :12, :20]
    assert_array_equal(prediction(path, report=report), expected)
    assert "padded with zeros" in report["notes"][0]


def test_a_network_that_pools():
    network = free(3, 2).conv(3, 4).pool(2).conv(4, 4).pool(4).conv(4, 4).enlarge(8).conv(4, 1)
    path, values = network.save(), noise(3, 1, 104, 200)
    expected = own_answer(path, values[None, :, 0])[0]
    assert_allclose(prediction(path, values, tile=96, halo=19)[:, 0], expected, atol=1e-6)


@pytest.mark.parametrize("lengths", [(None, None), (16, 16)])
def test_a_2d_model_with_channels_last_on_a_volume(lengths):
    def last(*lengths):
        network = Network(None, *lengths, 3).add("Transpose", perm=[0, 3, 1, 2])
        return layers(network).add("Transpose", perm=[0, 2, 3, 1])

    expected = own_answer(last(None, None).save(), np.moveaxis(U, 0, -1))
    found = prediction(last(*lengths).save(), halo=3)
    assert_allclose(found, np.moveaxis(expected, -1, 0), atol=1e-6)


@pytest.mark.parametrize("change", [Network.enlarge, Network.pool])
def test_another_resolution(change):
    expected = own_answer(change(layers(free(3)), 2).save(), U[None])[0]
    for network in (free(3), Network(1, 3, 12, 16, 24)):
        found = prediction(change(layers(network), 2).save(), tile=(24, 16, 12), halo=3)
        assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("element", "dtype"),
    [(TYPES.FLOAT16, "float16"), (TYPES.DOUBLE, "float64"), (TYPES.INT32, "i4")],
)
def test_element_types(element, dtype):
    path = Network(1, 3, None, None, element=element).add("Neg").save(element=element)
    values = (100 * U).astype("i4" if dtype == "i4" else "f8")
    assert_array_equal(prediction(path, values), -values.astype(dtype))


def test_labels_and_further_outputs():
    path = free(3).add("ArgMax", axis=1, keepdims=0).add("Neg")
    report = {}
    found = prediction(path.save(element=TYPES.INT64, outputs=["t1"]), report=report, threads=1)
    assert_array_equal(found[0], -U.argmax(axis=0))
    assert report["notes"] == ['of the model\'s 2 outputs only the first, "t2", is used']
    assert (report["device"], report["threads"]) == ("cpu", 1)


def test_weights_in_a_file_beside_the_model():
    path = layers(free(3)).save()
    os.mkdir("é")
    onnx.save(onnx.load(path), "é/m.onnx", save_as_external_data=True, size_threshold=0)
    assert len(os.listdir("é")) == 2
    assert_array_equal(prediction("é/m.onnx"), own_answer(path, U[None])[0])


def test_a_trained_network_on_its_scan():
    path, crop = freed_meshnet(), scan()[:, 120:132, 100:124, 30:150]
    image = ft.evaluate(image_of(scan=crop), "T1 = scan / 255", precision="float32")
    expected = own_answer(path, field(image, "T1")[None])[0]
    assert_array_equal(field(ft.apply_model(image, path, "T1"), "Prediction"), expected)
    tiled = ft.apply_model(image, path, "T1", tile=(112, 0, 0), halo=46)
    assert_allclose(field(tiled, "Prediction"), expected, atol=1e-4)
    tissue = field(ft.evaluate(tiled, "Tissue = uint8(argmax(Prediction))"), "Tissue")
    assert tissue.dtype == np.uint8 and len(np.unique(tissue)) == 3
    assert_array_equal(tissue[0], expected.argmax(axis=0))


def damaged():
    path = Path(layers(free(3)).save())
    path.write_bytes(path.read_bytes()[:700])
    return path


def two_inputs():
    network = free(3)
    network.inputs.append(onnx.helper.make_tensor_value_info("other", TYPES.FLOAT, None))
    return network.add("Add", "other").save()


def casting(source, target):
    return Network(1, 3, None, None, element=source).add("Cast", to=target).save(element=target)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (damaged, "as a model: .*Protobuf parsing failed"),
        (lambda: "absent.onnx", '"absent.onnx" as a model: No such file'),
        (lambda: ".", '"." as a model'),
        (lambda: __file__, "as a model"),
        (lambda: free(4).conv(4, 1).save(), re.escape("(?, 4, ?, ?, ?) as NCZYX, but the arrays")),
        (lambda: Network(1, 8, 8, 2).add("Neg").save(), re.escape("NYXC") + ".*(1, 8, 8, 3)"),
        (lambda: Network(None, 3).add("Neg").save(), "name its axes in Axes"),
        (two_inputs, "it has 2 inputs"),
        (lambda: casting(TYPES.BFLOAT16, TYPES.FLOAT), "its input is bfloat16"),
        (lambda: casting(TYPES.FLOAT, TYPES.STRING), "its output is text"),
        (lambda: casting(TYPES.UINT8, TYPES.FLOAT), "takes uint8, which would round"),
        (lambda: free(3).conv(3, 1, pad=0).save(), re.escape("52) with (1, 1, 10, 18, 50)")),
        (lambda: free(3).pool(8).enlarge(8).add("Add", "t0").save(), r"failed on \(1, 3, 12.*Add"),
    ],
)
def test_faults_name_their_cause_and_print_nothing(make, words, capfd):
    with pytest.raises(ft.Error, match=words):
        prediction(make())
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "network",
    [
        free(3, 2).conv(3, 2).add("Transpose", perm=[0, 2, 3, 1]),
        Network(None, None, None, 3).add("Transpose", perm=[0, 3, 1, 2]).conv(3, 2),
    ],
)
def test_channels_at_the_other_end_are_not_taken_for_a_coarser_answer(network):
    with pytest.raises(ft.Error, match="channels at the other end"):
        prediction(network.save(), noise(3, 1, 32, 32))


def test_a_named_gpu_is_not_replaced_by_the_cpu():
    with pytest.raises(ft.Error, match="onnxruntime-gpu|cannot use a GPU|CUDA"):
        prediction(layers(free(3)).save(), device="cuda:63")


def test_without_the_runtime_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("FIELDTENSOR_ONNXRUNTIME", os.getcwd())
    with pytest.raises(ft.Error, match="pip install -U onnxruntime"):
        prediction(layers(free(3)).save())
    assert_array_equal(prediction(np.negative), -U)


def test_the_package_s_runtime_is_found_and_kept_offline():
    script = f"""if True:
        import ctypes, sys, numpy, fieldtensor
        sys.path = {sys.path!r}
        data = {{"a": numpy.ones((1, 1), "f4")}}
        print(fieldtensor.apply_model(data, "model.onnx", "a", shape=(1, 1))["a_pred"])
        getenv = ctypes.CDLL(None).getenv
        getenv.restype = ctypes.c_char_p
        print(getenv(b"ORT_DISABLE_TELEMETRY"), "onnxruntime" in sys.modules)"""
    free(1).add("Neg").save()
    unset = ("FIELDTENSOR_ONNXRUNTIME", "ORT_DISABLE_TELEMETRY")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "[[-1.]]\nb'1' False\n"


def test_ctrl_c_stops_a_tile_that_would_never_end():
    make = onnx.helper
    values = [("i", TYPES.INT64, []), ("more", TYPES.BOOL, [])]
    values += [(name, TYPES.FLOAT, None) for name in "xy"]
    i, more, x, y = (make.make_tensor_value_info(*each) for each in values)
    body = make.make_graph([make.make_node("Sin", ["x"], ["y"])], "body", [i, more, x], [more, y])
    network = free(3)
    network.constants.append(numpy_helper.from_array(np.array(2**62), "turns"))
    network.nodes.append(make.make_node("Loop", ["turns", "", "t0"], ["t1"], body=body))
    path = network.save()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            prediction(path)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
