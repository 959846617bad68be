"""Authors' regular expressions mean what they mean in JavaScript, and can't stall a check."""

import random

from formgate.surveyjs import Checker, FindingCode
from tests.surveyjs.oracle import NOW, SEED, ask

ATOMS = r"""a b A 1 é - . \d \D \w \W \s \S \b \B ^ $ \. \- \/ \n \x41 \u00e9 \p 😀 { } ]
    [a-c] [^a] [\d-] [\w-.] [^\W_] [] [^] [\s\S] [à-ÿ] [[:alpha:]] [+--]"""
REPEATS = ["", "", "", "*", "+", "?", "{2}", "{1,2}", "{,2}", "{1,}", "+?"]
TEXTS = ["a", "A", "ab", "aab", "abab", "1", "12", "\u0661", "é", "É", "a b", "a\n", "a\u00a0b"]
TEXTS += ["a-1", "a.b", "_", "😀", "😀😀", "p", "{", "a{,2}", "a/b", "a]", "+"]


def a_pattern(rng, depth):
    def piece():
        if depth and rng.random() < 0.3:
            opening = rng.choice(["(", "(?:", "(?=", "(?!", "(?<!"])
            repeat = rng.choice(REPEATS) if opening in ("(", "(?:") else ""
            return f"{opening}{a_pattern(rng, depth - 1)}){repeat}"
        return rng.choice(ATOMS.split()) + rng.choice(REPEATS)

    pieces = (piece() for _ in range(rng.randint(1, 3)))
    return rng.choice(["", "", "", "|"]).join(pieces)


def checker_for(pattern, flags=""):
    validator = {"type": "regex", "regex": pattern, "caseInsensitive": flags == "i"}
    return Checker({"elements": [{"type": "text", "name": "a", "validators": [validator]}]})


def matches(pattern, flags):
    checker = checker_for(pattern, flags)
    if any(finding.code is FindingCode.BAD_PATTERN for finding in checker.findings):
        return None
    return [checker.check({"a": text}, NOW).is_valid for text in TEXTS]


def test_generated_patterns_match_what_they_match_in_javascript():
    rng = random.Random(SEED)
    patterns = [(a_pattern(rng, 2), rng.choice(["", "", "i"])) for _ in range(1500)]
    patterns += [(p, "") for p in (r"^(a)\1", r"(?<x>ab)\k<x>", r"(x)?\1a", "(", "a)", "[b-a]")]

    verdicts = ask("patterns.js", patterns=patterns, texts=TEXTS)

    assert 0.5 < sum(verdict is not None for verdict in verdicts) / len(verdicts) < 1
    assert [
        (pattern, theirs)
        for pattern, theirs in zip(patterns, verdicts, strict=True)
        if matches(*pattern) != theirs
    ] == []


def test_a_pattern_that_backtracks_without_end_is_cut_off():
    (problem,) = checker_for(r"^(a|aa)+\1$").check({"a": "a" * 5000 + "!"}, NOW).problems

    assert "took too long" in problem.message


def test_a_pattern_too_large_to_compile_is_left_to_the_browser():
    checker = checker_for("((a{1000}){1000}){1000}")

    assert [finding.code for finding in checker.findings] == [FindingCode.LEFT_TO_BROWSER]
    assert checker.check({"a": "b"}, NOW).is_valid
