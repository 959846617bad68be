"""Tells the author about a `screenOutIf` that turns everyone away before they have answered."""

from contextlib import suppress

from formgate.surveyjs.checking.findings import Finding, FindingCode, Findings, Severity
from formgate.surveyjs.checking.model import Rule
from formgate.surveyjs.checking.scope import Run, Scope
from formgate.surveyjs.checking.settling import settle
from formgate.surveyjs.expressions.budget import Budget, TooCostlyError
from formgate.surveyjs.expressions.dates import make_date
from formgate.surveyjs.expressions.values import Date, UndecidableError, Value

# A rule that holds at both doesn't merely close the form on some date.
_FAR_APART = (make_date(1970, 1, 1), make_date(2999, 1, 1))
_MESSAGE = (
    "This is true before anything is answered, so it screens respondents out at once. Ask for an "
    "answer first, as in {name} notempty and {name} != 'yes'."
)


def report_early_screen_out(rule: Rule, findings: Findings) -> None:
    with suppress(TooCostlyError, RecursionError):
        budget = Budget()
        if all(_holds_at_the_start(rule, now, budget) for now in _FAR_APART):
            # An audience's value of that name would make it another matter.
            variable = next(iter(rule.outside_names), "")
            code = FindingCode.HOLDS_UNANSWERED
            findings.add(Finding(Severity.ERROR, code, _MESSAGE, rule.place, variable))


def _holds_at_the_start(rule: Rule, now: Date, budget: Budget) -> bool:
    blank = Scope(Run(now, dict.fromkeys(rule.outside_names), budget), rule.group, {})
    settle(blank)
    defaults: dict[str, Value] = {}
    for slot in rule.group.slots.values():
        for question in slot.questions:
            with suppress(UndecidableError):
                if question.default:
                    defaults[slot.name] = question.kind.adopt(question.default(blank))
    scope = Scope(blank.run, rule.group, defaults)
    settle(scope)
    return bool(rule.holds(scope))
