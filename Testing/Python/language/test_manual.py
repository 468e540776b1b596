"""The manual and the tests cover the whole catalogue, and the manual's examples hold."""

import re
from pathlib import Path

import catalogue
import fieldtensor as ft
import numpy as np
import pytest
from harness import assert_close

HERE = Path(__file__).parent
DOCS = HERE.parents[2] / "docs"
FILES = [*sorted(DOCS.glob("*.md")), DOCS / "../README.md"]
# The tutorial's programs feed each other, and have a test of their own.
PAGES = "".join(file.read_text(encoding="utf-8") for file in FILES if file.name != "tutorial.md")
# A program that needs other data than a small image is marked "```fieldtensor tested-in FILE".
ELSEWHERE = re.findall(r"```fieldtensor tested-in (.*)", PAGES)
PROGRAMS = re.findall(r"```fieldtensor\n(.*?)```", PAGES, re.DOTALL)
ANSWERS = re.findall(r"^\| `([^`]+)` \| (-?[\d.]+(?:, -?[\d.]+)*) \|$", PAGES, re.MULTILINE)


def test_the_manual_lists_every_word_as_the_catalogue_does():
    words = catalogue.words()
    assert len(words) > 100
    rows = [
        f"| `{word.signature}` | {word.summary} |" for word in words if word.group != "Keywords"
    ]
    assert [row for row in rows if row not in PAGES.replace("\\", "")] == []


def test_every_function_is_checked_against_numpy():
    files = sorted(set(HERE.glob("*.py")) - {HERE / "test_manual.py", HERE / "test_calculator.py"})
    literals = re.findall(r'"([^"\n]*)"', "".join(file.read_text() for file in files))
    used = set(re.findall(r"\w+", " ".join(literals)))
    functions = [word for word in catalogue.words() if word.signature.startswith(word.name + "(")]
    assert [word.name for word in functions if word.name not in used] == []


def test_the_corpus_has_every_word():
    """What a single piece cannot run is named in a comment there, with the reason."""
    files = (HERE.parents[1] / "Kernels/language/corpus").glob("*.inc")
    used = set(re.findall(r"\w+", " ".join(file.read_text() for file in files)))
    assert [word.name for word in catalogue.words() if word.name not in used] == []


def test_the_examples_are_found():
    assert len(PROGRAMS) >= 5
    assert len(ANSWERS) >= 10
    assert [file for file in ELSEWHERE if not (DOCS.parent / file).is_file()] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.split("\n")[0])
def test_example_programs(program, rng):
    shape = (4, 5, 6)
    channels = {"p": (), "rho": (), "U": (3,), "Stress": (6,), "grad-ue": (), "I": ()}
    arrays = {name: rng.uniform(1, 2, shape + tail) for name, tail in channels.items()}
    arrays["label"] = rng.integers(0, 4, shape)
    outputs = ft.evaluate(arrays, program, shape=shape, cpu_engine="interpreter")
    assert outputs and all(np.isfinite(values).all() for values in outputs.values())


@pytest.mark.parametrize(("program", "answer"), ANSWERS)
def test_example_answers(program, answer):
    expected = [float(number) for number in answer.split(", ")]
    outputs = ft.evaluate({"p": np.zeros((3, 3, 3))}, program, shape=(3, 3, 3))
    assert_close(outputs["Result"][1, 1, 1], expected, 1e-6, program, 1)
