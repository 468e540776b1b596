"""Every test here that takes `run` is run through both hosts."""

import warnings
from types import SimpleNamespace

import fieldtensor as ft
import pytest
from fixtures import log  # noqa: F401
from meshes import arrays_of


def by_python(data, program, association="auto", patches=True):
    report = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            output = ft.evaluate(
                data, program, association=association, use_boundary_patches=patches, report=report
            )
        except ft.Error as error:
            return None, {"error": str(error), "warnings": []}
    return output, report


def by_filter(data, program, association="auto", patches=True):
    from paraview import simple
    from pipelines import output, source

    proxy = simple.TensorCalculator(Input=source(data), Program=program, UseBoundaryPatches=patches)
    if association != "auto":
        proxy.AttributeType = f"{association.title()} Data"
    return output(proxy), ft.report(proxy)


@pytest.fixture(params=[by_python, by_filter])
def attempt(request):
    """Gives the output and the report, whatever the outcome."""
    if request.param is by_filter:
        request.getfixturevalue("log")
    return request.param


@pytest.fixture
def run(attempt):
    """For a program that must work without a warning. Gives the first block's arrays by name."""

    def run(data, program, **options):
        output, report = attempt(data, program, **options)
        assert (report["error"], report["warnings"]) == (None, [])
        return SimpleNamespace(**arrays_of(output), output=output, report=report)

    return run
