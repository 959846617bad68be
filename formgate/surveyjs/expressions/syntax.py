"""Parses an expression. It accepts what survey-core accepts, whose keywords need no spaces."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from formgate.surveyjs.expressions.values import Value


@dataclass(frozen=True, slots=True)
class Constant:
    value: Value
    # A word without quotes, which is text all the same.
    is_bare: bool = False


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Array:
    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Unary:
    operator: str
    operand: "Expression"


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators applied from left to right. Flat, so that a long sum takes no deep recursion."""

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]


Expression = Constant | Variable | Array | Call | Unary | Chain

# Far above a hand-written ladder of iif(), and far below Python's recursion limit.
MAX_NESTING = 100


class ExpressionSyntaxError(Exception):
    pass


class TooDeepError(Exception):
    pass


# From the loosest binding to the tightest: each operator with its spellings.
_LEVELS = (
    {"or": "|| or"},
    {"and": "&& and"},
    {
        "<=": "<= lessorequal",
        ">=": ">= greaterorequal",
        "=": "== = equal",
        "!=": "!= notequal",
        "<": "< less",
        ">": "> greater",
    },
    {"+": "+", "-": "-"},
    {"*": "*", "/": "/", "%": "%"},
    {"^": "^ power"},
    {
        "contains": "*= contains contain",
        "notcontains": "notcontains notcontain",
        "anyof": "anyof",
        "allof": "allof",
        "noneof": "noneof",
    },
)
_OPERATORS = {
    spelling: (level, operator)
    for level, operators in enumerate(_LEVELS)
    for operator, spellings in operators.items()
    for spelling in spellings.split()
}
_RESPELLINGS = (("=>", ">="), ("=<", "<="), ("<>", "!="), ("equals", "equal "))


def _token(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


_LONGEST_FIRST = "|".join(map(re.escape, sorted(_OPERATORS, key=len, reverse=True)))
_SPACE = _token(r"[ \t\r\n]*")
_OPERATOR = _token(rf"[ \t\r\n]*((?i:{_LONGEST_FIRST}))")
_COMMA = _token(r"[ \t\r\n]*,")
_CALL = _token(r"([A-Za-z_]\w*+)\(")
_NOT = _token(r"!|(?i:negate)")
_EMPTINESS = _token(r"[ \t\r\n]*((?i:empty|notempty))")
_ATOM = _token(
    r"(?P<null>undefined|null)|(?P<boolean>(?i:true|false))|0x(?P<hex>\d{1,200})"
    r"|(?P<number>-?(?:\d+\.\d+|[1-9]\d*|0))|(?P<word>[A-Za-z_]\w*)"
    r"""|(?P<quote>['"])(?P<text>(?:\\['"]|[^'"])*+)(?P=quote)|\{(?P<name>[^{}]+)\}"""
)


def parse(text: str) -> Expression:
    for old, new in _RESPELLINGS:
        text = text.replace(old, new)
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def whole(self) -> Expression:
        expression = self._expression(0, 0)
        self._take(_SPACE)
        if self._at < len(self._text):
            raise self._expected("an operator")
        return expression

    def _expression(self, loosest: int, depth: int) -> Expression:
        first = self._factor(depth)
        rest = []
        while found := _OPERATOR.match(self._text, self._at):
            level, operator = _OPERATORS[found[1].lower()]
            if level < loosest:
                break
            self._at = found.end()
            if level < len(_LEVELS) - 1:
                rest.append((operator, self._expression(level + 1, depth + 1)))
            else:
                operand = self._optional(lambda: self._factor(depth + 1))
                rest.append((operator, operand or Constant(None)))
        return Chain(first, tuple(rest)) if rest else first

    def _optional(self, read: Callable[[], Expression]) -> Expression | None:
        start = self._at
        try:
            return read()
        except ExpressionSyntaxError:
            # Once it has begun, no other reading can succeed.
            if self._text[start : self._at].strip():
                raise
            self._at = start
            return None

    def _factor(self, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise TooDeepError
        self._take(_SPACE)
        if self._skip("("):
            inner = self._expression(0, depth + 1)
            self._take(_SPACE)
            # survey-core lets a round bracket go unclosed, and forms in use rely on it.
            self._skip(")")
            return inner
        if self._skip("["):
            items = self._sequence(depth + 1)
            if not self._skip("]"):
                raise self._expected('"," or "]"')
            return Array(items)
        if call := self._take(_CALL):
            arguments = self._sequence(depth + 1)
            self._skip(")")
            return Call(call[1], arguments)
        if negation := self._take(_NOT):
            if operand := self._optional(lambda: self._factor(depth + 1)):
                return Unary("!", operand)
            self._at = negation.start()
        atom = self._atom()
        emptiness = self._take(_EMPTINESS)
        return Unary(emptiness[1].lower(), atom) if emptiness else atom

    def _sequence(self, depth: int) -> tuple[Expression, ...]:
        first = self._optional(lambda: self._expression(0, depth))
        items = [first] if first else []
        while self._take(_COMMA):
            items.append(self._expression(0, depth))
        if items:
            self._take(_SPACE)
        return tuple(items) if first else ()

    def _atom(self) -> Expression:
        found = self._take(_ATOM)
        if found is None:
            if self._text.startswith(("'", '"'), self._at):
                raise self._expected("text with a closing quote, and \\ before any quote inside")
            raise self._expected("a value or a {name}")
        if found["name"]:
            return Variable(found["name"])
        if found["quote"]:
            return Constant(re.sub(r"""\\(['"])""", r"\1", found["text"]))
        if found["number"]:
            return Constant(float(found["number"]))
        if found["hex"]:
            return Constant(float(int(found["hex"], 16)))
        if found["boolean"]:
            return Constant(found["boolean"].lower() == "true")
        return Constant(found["word"], is_bare=found["word"] is not None)

    def _take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := token.match(self._text, self._at):
            self._at = found.end()
        return found

    def _skip(self, character: str) -> bool:
        is_next = self._text.startswith(character, self._at)
        self._at += is_next
        return is_next

    def _expected(self, what: str) -> ExpressionSyntaxError:
        ahead = self._text[self._at : self._at + 20]
        return ExpressionSyntaxError(
            f"Expected {what} at " + (f"“{ahead}”." if ahead else "the end.")
        )
