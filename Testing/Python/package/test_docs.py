import inspect
import re

import fieldtensor as ft
import pytest
from doc_examples import DOCS, examples


@pytest.mark.parametrize(
    ("page", "needs"),
    [("python.md", "vtkmodules"), ("arrays.md", "xarray"), ("pytorch.md", "torch onnxscript")],
)
def test_examples_print_what_their_comments_say(page, needs, capsys, tmp_path, monkeypatch):
    for module in needs.split():
        pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for code in examples(page):
        exec(code, namespace)
        promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
        assert capsys.readouterr().out.splitlines() == promised


def test_every_public_name_and_argument_is_documented():
    text = (DOCS / "python.md").read_text(encoding="utf-8")
    names = [*ft.__all__, *(name for name in dir(ft.Tensor) if not name.startswith("_"))]
    for function in (ft.evaluate, ft.to_tensor, ft.from_tensor):
        names += inspect.signature(function).parameters
    code = " ".join(re.findall(r"`([^`\n]+)`", text))
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []
