"""For the reference: Markdown would take a doctest for a quotation, and join aligned columns."""

import re
from typing import Any

import griffe

DOCTEST = re.compile(r"^>>> .*(?:\n.+)*", re.M)
COLUMNS = re.compile(r"(?<=\n\n)\w+  +\S.*(?:\n.+)+")


class Fences(griffe.Extension):
    """Puts both in code blocks."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            text = DOCTEST.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)
            obj.docstring.value = COLUMNS.sub(r"```text\n\g<0>\n```", text)
