"""A random program on a scene's pieces gives what it gives on the whole scene."""

import os

import fieldtensor as ft
import numpy as np
from programs import ANYWHERE, ON_GRIDS, program, settings
from scenes import CELL, FIELD, GRIDS, POINT, Scene, arrays_of, leaves
from vtkmodules.vtkParallelCore import vtkDummyController

SEEDS = range(*map(int, os.environ.get("FIELDTENSOR_SEEDS", "0:80").split(":")))


def outcome(data, text, **arguments):
    """The result, or None after an error, and the report."""
    report = {}
    try:
        return ft.evaluate(data, text, report=report, **arguments), report
    except ft.Error:
        return None, report


def check_cut(seed, join, **ranks):
    """`join` makes this rank's dataset of the pieces. Gives whether the program could run."""
    rng = np.random.default_rng(seed)
    scene, association = Scene(rng), int(rng.integers(2))
    is_grid = scene.kind in GRIDS
    text = program(rng, association, ANYWHERE + ON_GRIDS * is_grid)
    arguments = settings(rng, is_grid)
    arguments.update(precision="float64", association=("point", "cell")[association])
    whole, expected = outcome(scene.whole(), text, **arguments, controller=vtkDummyController())
    cut, report = outcome(join(scene.pieces()), text, **arguments, **ranks)
    story = f"seed {seed}, {scene.kind} {scene.sizes}, {arguments}:\n{text}\n{report}"
    assert (cut is None) == (whole is None), story
    assert report["outputs"] == expected["outputs"], story
    assert report["warnings"] == expected["warnings"], story
    for output in report["outputs"]:
        name, on = output["name"], {"point": POINT, "cell": CELL}.get(output["association"], FIELD)
        wanted = arrays_of(whole, on)[name]
        for holder in [cut] if on == FIELD else leaves(cut):
            arrays = arrays_of(holder, on)
            got, ids = arrays[name], arrays.get("id", slice(None))
            np.testing.assert_allclose(got, wanted[ids], 1e-9, 1e-9, err_msg=f"{name}, {story}")
    return whole is not None
