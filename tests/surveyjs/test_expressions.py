"""Generated expressions mean what they mean to survey-core."""

import json
import random

import pytest

from formgate.surveyjs import Checker, FindingCode
from tests.surveyjs.oracle import NOW, SEED, ask

ROWS = [{"n": 1, "t": "a"}, {"n": "2.5", "t": "b"}, {"t": "c"}, {"n": 0, "t": "A"}, {"n": "x"}]
VARIABLES = json.loads("""{
    "a": 0, "b": 1, "c": -3, "d": 21, "e": 0.1, "f": 0.2, "g": 2.675, "h": 1e21,
    "yes": true, "no": false, "blank": "", "space": " ", "word": " YES ", "name": "Ann Lee",
    "one": "1", "comma": "1,5", "zip": "01", "hex": "0x1f", "long": "12345678901234567",
    "truth": "True", "quoted": "'a'", "emoji": "a😀b", "exponent": "1e3", "tiny": 1e-7,
    "day": "2026-01-15", "born": "2008-02-29", "time": "2026-01-15T10:30", "us": "12/31/2025",
    "pair": [1, 2], "riap": [2, 1], "single": [5], "words": ["a", "yes", "1"],
    "obj": {"x": 1, "Y.z": "a"}
}""") | {"rows": ROWS, "table": {"r1": ROWS[0], "r2": ROWS[1]}}
PATHS = (
    "missing rows[0].n rows[-1].N rows[9].n table.r2.n obj.y.z pair.length name.length #one WORD"
)
CONSTANTS = """0 1 2 -1 1.5 0.3 21 0x10 true FALSE '' 'yes' "1" '01' 'a' yes 'it\\'s' [1,2]
    ['a','b'] '2026-01-15' '2026-01-16' '2026-01-15T12:00' 'undefined' {"x":1}"""
OPERATORS = """or || and && = == equal equals != <> notequal < less > greater <= =< lessorequal
    >= => greaterorequal + - * / % ^ power contains *= contain notcontains anyof allof noneof
    AND Or"""
NUMERIC = ["sum", "min", "max", "count", "avg", "round", "trunc", "iif", "substring"]
DATED = ["getDate", "getYear", "age", "year", "month", "day", "weekday", "diffDays", "dateDiff"]
DATES = ["{day}", "{born}", "{time}", "{us}", "{missing}", "{name}", "today()", "currentDate()"]
UNITS = ["'days'", "'months'", "'years'", "'hours'", "'minutes'", "'seconds'"]
FILTERS = ["", ", {t} = 'a'", ", '{n} > 0'", ", 't'", ", 't', {n} < 2"]


def a_date(rng):
    if rng.random() < 0.7:
        return rng.choice(DATES)
    amount = rng.choice(["1", "-13", "400", "1.5", "0", "{missing}"])
    return rng.choice(
        [f"today({amount})", f"dateAdd({a_date(rng)}, {amount}, {rng.choice(UNITS)})"]
    )


def an_expression(rng, depth):
    def inner():
        return an_expression(rng, depth - 1)

    def atom():
        names = [f"{{{name}}}" for name in [*VARIABLES, *PATHS.split()]]
        return rng.choice(rng.choice([names, [*CONSTANTS.split(), "' '"]]))

    def date_arguments():
        return [a_date(rng), a_date(rng), rng.choice(UNITS)][: rng.randint(0, 3)]

    if depth == 0:
        return atom()
    return rng.choices(
        [
            lambda: f"{inner()} {rng.choice(OPERATORS.split())} {inner()}",
            lambda: f"({inner()})",
            lambda: f"{rng.choice(['!', 'negate '])}{inner()}",
            lambda: f"{atom()} {rng.choice(['empty', 'notempty'])}",
            lambda: f"[{inner()}, {inner()}]",
            lambda: (
                f"{rng.choice(NUMERIC)}({', '.join(inner() for _ in range(rng.randint(0, 3)))})"
            ),
            lambda: f"{rng.choice(DATED)}({', '.join(date_arguments())})",
            lambda: f"{a_date(rng)} {rng.choice(['=', '!=', '<', '>', '<=', '>='])} {a_date(rng)}",
            lambda: f"age({a_date(rng)}, {rng.choice(UNITS)}) + currentYear() + isDisplayMode()",
            lambda: (
                f"{rng.choice(['sum', 'min', 'max', 'count', 'avg'])}InArray("
                f"{rng.choice(['{rows}', '{table}', '{missing}'])}, 'n'{rng.choice(FILTERS)})"
            ),
        ],
        weights=[12, 2, 1, 1, 1, 4, 2, 1, 0.3, 1],
    )[0]()


def misspelt(rng, text):
    # A filter in quotes is an expression of its own, whose mistakes only the linter reports.
    text = text.replace("'{n} > 0'", "{n} > 0")
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(["", " ", "(", ")", "'", "{", ",", "=", "0"]) + text[at + 1 :]


LEFT_TO_BROWSER = "what the browser sent"


def evaluate(text):
    calculated = {"name": "result", "expression": text, "includeIntoResult": True}
    checker = Checker({"elements": [], "calculatedValues": [calculated]})
    # Shortened conditions have the same code, although they parse.
    bad = (each for each in checker.findings if each.code is FindingCode.BAD_EXPRESSION)
    if any(finding.message.startswith("This can't be read") for finding in bad):
        return {"parses": False}
    # A value that the server can't work out comes back as it was sent.
    variables = VARIABLES | {"missing": None}
    sent = checker.check({"result": LEFT_TO_BROWSER}, NOW, variables).answers["result"]
    value = checker.check({}, NOW, variables).answers.get("result")
    return {"parses": True, "value": sent if sent == LEFT_TO_BROWSER else value}


def agree(mine, theirs):
    if type(mine) is list and type(theirs) is list:
        return len(mine) == len(theirs) and all(map(agree, mine, theirs))
    if {type(mine), type(theirs)} <= {int, float}:
        return mine == pytest.approx(theirs, rel=1e-9, abs=0)
    return type(mine) is type(theirs) and mine == theirs


def test_generated_expressions_have_the_browsers_values():
    rng = random.Random(SEED)
    texts = [an_expression(rng, depth) for depth in (1, 1, 2, 3) for _ in range(2000)]
    # Apart, since survey-core finds [] equal to an unanswered question but not to 1 / 0.
    texts += [
        f" {operator} ".join(operands[::order])
        for operator in OPERATORS.split()
        for operands in (["[]", "{missing}"], ["[]", "{pair}"], ["[]", "[]"], ["[]", "0"])
        for order in (1, -1)
    ]
    verdicts = ask("expressions.js", expressions=texts, variables=VARIABLES)
    results = [
        (text, evaluate(text), theirs)
        for text, theirs in zip(texts, verdicts, strict=True)
        if not theirs.get("throws")
    ]
    judged = [result for result in results if result[1].get("value") != LEFT_TO_BROWSER]
    assert len(judged) > 0.95 * len(texts)
    assert [
        (text, mine, theirs)
        for text, mine, theirs in judged
        if mine["parses"] != theirs["parses"] or not agree(mine.get("value"), theirs.get("value"))
    ] == []


def test_misspelt_expressions_parse_exactly_when_the_browser_parses_them():
    rng = random.Random(SEED)
    texts = [misspelt(rng, an_expression(rng, 2)) for _ in range(4000)]
    parsed = [
        verdict["parses"] for verdict in ask("expressions.js", expressions=texts, variables={})
    ]
    assert 0.2 < sum(parsed) / len(parsed) < 0.8
    assert [
        (text, theirs)
        for text, theirs in zip(texts, parsed, strict=True)
        if evaluate(text)["parses"] != theirs
    ] == []
