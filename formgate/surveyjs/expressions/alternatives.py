"""Splits the text of a condition at its outermost `or`."""

import re

# Texts and names come first, so that nothing inside them is taken for a bracket or an `or`.
_TOKEN = re.compile(
    r"""['"](?:\\['"]|[^'"])*+['"]|\{[^{}]*\}"""
    r"""|(?P<open>[(\[])|(?P<close>[)\]])|(?P<or>\bor\b|\|\|)""",
    re.IGNORECASE,
)


def alternatives(condition: str) -> list[str]:
    """The parts of which one is enough. A condition without an outermost `or` is its only part."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(condition):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "or" and depth == 0:
            parts.append(condition[start : token.start()].strip())
            start = token.end()
    return [*parts, condition[start:].strip()]
