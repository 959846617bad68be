"""Finds the variables that a form can read in the browser."""

import re
from collections.abc import Iterator
from typing import Any

from formgate.domain.documents import leaves
from formgate.surveyjs.definitions import Element, questions

# The first step of a path in braces. `#` asks for the value unconverted.
_REFERENCE = re.compile(r"\{\s*#?(\w+)(?=\s*[}.\[])")
_FIRST_STEP = re.compile(r"\w+")


def variables_read_by(definition: Element) -> frozenset[str]:
    """The names that its expressions, texts and triggers read, in lower case.

    A name that the form gives to an answer or to a value of its own is no variable.
    """
    texts = (leaf for leaf in leaves(definition) if type(leaf) is str)
    read = {name.lower() for text in texts for name in _REFERENCE.findall(text)}
    triggers = list(_objects(definition.get("triggers")))
    # These two have no braces. `name` is the condition of a trigger in the old style.
    bare = (trigger.get(key) for trigger in triggers for key in ("fromName", "name"))
    read |= {found[0].lower() for name in bare if (found := _FIRST_STEP.match(str(name or "")))}
    own = [
        *(each.get("valueName") or each.get("name") for each in questions(definition)),
        *(value.get("name") for value in _objects(definition.get("calculatedValues"))),
        *(trigger.get("setToName") for trigger in triggers),
    ]
    return frozenset(read - {str(name).lower() for name in own if name})


def _objects(value: Any) -> Iterator[Element]:
    return (item for item in value if type(item) is dict) if type(value) is list else iter(())
