"""The forms that the benchmarks use, each with submissions."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tests.surveyjs.oracle import ask

OWN_FORMS = Path(__file__).parent.parent / "tests/surveyjs/forms"


class Sample(NamedTuple):
    name: str
    form: dict[str, Any]
    submissions: list[dict[str, Any]]


def own_samples() -> Iterator[Sample]:
    forms = {path.stem: json.loads(path.read_text()) for path in sorted(OWN_FORMS.glob("*.json"))}
    for name, form in {"30 questions": questionnaire(30).form, **forms}.items():
        cases = ask("respondents.js", form=form, count=10)
        yield Sample(name, form, [case["data"] for case in cases])


def real_samples() -> Iterator[Sample]:
    if not (folder := os.environ.get("FORMGATE_TEST_DATA")):
        return
    for path in sorted(Path(folder, "surveyjs/forms").glob("*.json")):
        lines = Path(folder, "surveyjs/cases", f"{path.stem}.jsonl").read_text().splitlines()
        submissions = [json.loads(line)["data"] for line in lines]
        yield Sample(path.stem, json.loads(path.read_text()), submissions)


def questionnaire(questions: int) -> Sample:
    """Pages of five questions. Each page hangs on the one before, and a total runs through all."""
    pages, answers = [], {}
    for n in range(questions // 5):
        elements = [
            {"type": "radiogroup", "name": f"go{n}", "choices": ["yes", "no"], "isRequired": True},
            {
                "type": "text",
                "name": f"age{n}",
                "inputType": "number",
                "visibleIf": f"{{go{n}}} = 'yes'",
                "validators": [{"type": "numeric", "minValue": 0, "maxValue": 120}],
            },
            {"type": "checkbox", "name": f"pick{n}", "choices": list("abcde"), "hasOther": True},
            {"type": "comment", "name": f"why{n}", "requiredIf": f"{{pick{n}}} contains 'b'"},
            {
                "type": "expression",
                "name": f"sum{n}",
                "expression": f"{{age{n}}} + " + (f"{{sum{n - 1}}}" if n else "0"),
            },
        ]
        shown = {"visibleIf": f"{{go{n - 1}}} = 'yes'"} if n else {}
        pages.append({"name": f"page{n}", "elements": elements, **shown})
        answers |= {f"go{n}": "yes", f"age{n}": 30, f"pick{n}": ["a", "b"], f"why{n}": "Because"}
        answers[f"sum{n}"] = 30 * (n + 1)
    return Sample(f"{questions} questions", {"pages": pages}, [answers])
