"""The checker's verdict is the browser's: on our own forms, and on real ones."""

import json
import os
import random
from pathlib import Path

import pytest

from formgate.surveyjs import Checker
from tests.surveyjs.generated_forms import a_form
from tests.surveyjs.oracle import CORES, NOW, SEED, ask

OWN_FORMS = sorted(Path(__file__).with_name("forms").glob("*.json"))
# survey-core is slow on these, and more respondents to them reach no other line of the checker.
FEWER_RESPONDENTS = dict.fromkeys(("choices", "custom_types", "matrices", "rows"), 12)


def disagreements(checker, cases):
    """`data` is what was on screen before Complete, and `clean` what the browser then sent."""
    for number, case in enumerate(cases):
        verdict = checker.check(case["data"], NOW)
        if {problem.path[0] for problem in verdict.problems} != set(case["errors"]):
            yield number, verdict.problems, case["errors"]
        elif verdict.is_valid:
            for result in (verdict, checker.check(case["clean"], NOW)):
                if result.problems or result.answers != case["clean"]:
                    yield number, result.problems, differences(result.answers, case["clean"])


def detours(checker, cases):
    """The server must store what a respondent would have sent who never changed their mind."""
    for number, case in enumerate(cases):
        verdict, direct = checker.check(case["clean"], NOW), case["direct"]
        # A browser makes a blank panel on a page that it never shows, if something reads it.
        differing = differences(verdict.answers, direct["clean"])
        differing = {name: pair for name, pair in differing.items() if pair != (None, [{}])}
        if {problem.path[0] for problem in verdict.problems} != set(direct["errors"]):
            yield number, verdict.problems, direct["errors"]
        elif verdict.is_valid and differing:
            yield number, (), differing


def differences(ours, theirs):
    pairs = {name: (ours.get(name), theirs.get(name)) for name in ours.keys() | theirs.keys()}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("path", OWN_FORMS, ids=lambda path: path.stem)
def test_generated_respondents_get_the_browsers_verdict(path, core):
    form = json.loads(path.read_text())
    count = int(os.environ.get("FORMGATE_TEST_RESPONDENTS") or FEWER_RESPONDENTS.get(path.stem, 30))

    cases = ask("respondents.js", form=form, count=count, core=core)

    assert sum(not case["errors"] for case in cases) >= count / 6
    assert list(disagreements(Checker(form), cases)) == []


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("goes_back", [False, True], ids=["straight", "going back"])
def test_respondents_to_generated_forms_get_the_browsers_verdict(core, goes_back):
    rng = random.Random(f"{SEED} {core} {goes_back}")
    count = int(os.environ.get("FORMGATE_TEST_FORMS") or 12)
    forms = [a_form(rng, has_own_cells=not goes_back) for _ in range(count)]
    compare = detours if goes_back else disagreements

    cases = ask("respondents.js", forms=forms, count=3, core=core, goesBack=goes_back)

    assert sum(not case["errors"] for each in cases for case in each) >= len(forms)
    for form, each in zip(forms, cases, strict=True):
        assert list(compare(Checker(form), each)) == [], json.dumps(form)


def test_real_forms_get_the_browsers_verdict(shared):
    total = 0
    for path in sorted((shared / "surveyjs/forms").glob("*.json")):
        lines = (shared / "surveyjs/cases" / f"{path.stem}.jsonl").read_text().splitlines()
        checker = Checker(json.loads(path.read_text()))
        assert list(disagreements(checker, map(json.loads, lines))) == [], path.stem
        total += len(lines)
    assert total == 419
