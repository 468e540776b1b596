"""The Python examples of a page in docs/."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs"


def examples(page, marker=None):
    """The blocks that follow the comment `marker`, or no comment."""
    pattern = r"(?:<!-- ([^\n]*) -->\n)?```python\n(.*?)```"
    found = re.findall(pattern, (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    blocks = [code for comment, code in found if comment == (marker or "")]
    assert blocks
    return blocks
