from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from formgate.domain.documents import storable_json
from formgate.domain.errors import InvalidError, LimitExceededError
from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.cleaning import clean
from formgate.surveyjs.checking.cycles import report_cycles
from formgate.surveyjs.checking.findings import (
    Finding,
    FindingCode,
    Findings,
    Severity,
    despite,
    refusal,
    refused,
)
from formgate.surveyjs.checking.history import INNER_ZONES, OUTER_ZONES
from formgate.surveyjs.checking.later_pages import report_later_pages
from formgate.surveyjs.checking.model import Group, Rule
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.ordering import put_in_order
from formgate.surveyjs.checking.ownership import assign_ownership
from formgate.surveyjs.checking.problems import Problem
from formgate.surveyjs.checking.route import Route
from formgate.surveyjs.checking.rules import Rules
from formgate.surveyjs.checking.scope import Run, Scope
from formgate.surveyjs.checking.screening import report_early_screen_out
from formgate.surveyjs.checking.settling import settle
from formgate.surveyjs.checking.shortcuts import mark_constants
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.checking.triggers import read_calculated_values, read_triggers
from formgate.surveyjs.custom_types import expanded
from formgate.surveyjs.definitions import check_structure
from formgate.surveyjs.expressions.budget import Budget, TooCostlyError
from formgate.surveyjs.expressions.dates import on_clock
from formgate.surveyjs.expressions.values import Value

# More than a form can have questions. Rows of blank required cells could give a million.
MAX_PROBLEMS = 10_000

# Each is a whole check.
_MAX_TRIALS = 16


@dataclass(frozen=True, slots=True)
class Verdict:
    # As the browser would send them: without unknown keys and hidden answers, and recomputed.
    answers: dict[str, Value]
    problems: tuple[Problem, ...]

    @property
    def is_valid(self) -> bool:
        return not self.problems


class Checker:
    """A compiled form. It never changes, so threads may share it.

    Raises `InvalidError` for what isn't a SurveyJS form, or is past a limit. `conditions` are
    expressions from outside the form, for `meets`.
    """

    def __init__(self, definition: Value, conditions: Sequence[str] = ()) -> None:
        try:
            definition = storable_json(definition)
        except LimitExceededError as error:
            raise refusal(str(error), ()) from None
        check_structure(definition)
        if (written_out := expanded(definition)) is not definition:
            check_structure(written_out)
        builder = Builder(Source(written_out))
        builder.add_pages()
        read_calculated_values(builder)
        jumps = read_triggers(builder)
        self._screen_out = builder.rules.read(builder.form, "screenOutIf", Site(builder.root))
        builder.rules.link()
        self._root = builder.root
        self.data_lists = builder.data_lists
        compiled = [_condition(text, self._root) for text in conditions]
        self._conditions = [rule for rule, _ in compiled]
        self.condition_findings = [findings for _, findings in compiled]
        assign_ownership(self._root, builder.findings)
        put_in_order(self._root)
        report_cycles(self._root, builder.findings)
        report_later_pages(builder)
        for page in builder.pages:
            mark_constants(page)
        if self._screen_out is not None:
            report_early_screen_out(self._screen_out, builder.findings)
        self._route = Route(builder, jumps)
        self._position = {name: index for index, name in enumerate(self._root.slots)}
        self.findings: tuple[Finding, ...] = builder.findings.listed()

    def findings_with(self, variables: Collection[str]) -> tuple[Finding, ...]:
        """For a form that will be given these variables."""
        hidden = (
            Finding(
                Severity.WARNING,
                FindingCode.DUPLICATE,
                f"{{{name}}} means this, so it hides the audience's value of that name.",
                found[0].place,
            )
            for name in variables
            if (found := self._root.by_name.get(name.lower()))
        )
        return (*despite(variables, self.findings), *hidden)

    def check(
        self,
        answers: Value,
        now: datetime,
        variables: Mapping[str, Value] | None = None,
        *,
        started: datetime | None = None,
        lists: Mapping[str, Collection[str]] | None = None,
    ) -> Verdict:
        """Judges answers as complete. `variables` are names that expressions may read.

        `started` is when the response was begun: a default such as `today()` may date from then.
        `lists` has the values of the `data_lists`. One that is left out allows any value.
        """
        if type(answers) is not dict:
            return Verdict({}, (Problem((), "Answers are a JSON object, keyed by question name."),))
        now = now.astimezone(UTC)
        start = None if started is None else on_clock(started.astimezone(UTC))
        run = Run(on_clock(now), dict(variables or {}), Budget(), start, lists or {})
        try:
            return self._check_in_any_zone(answers, now, run)
        except (TooCostlyError, RecursionError):
            return Verdict(answers, (Problem((), "These answers are too large to check."),))

    def meets(
        self, answers: dict[str, Value], now: datetime, variables: Mapping[str, Value]
    ) -> list[bool]:
        """Whether each condition holds, by the clock in UTC. One that can't be decided doesn't."""
        return self._hold(self._conditions, answers, now, variables)

    def screens_out(
        self, answers: dict[str, Value], now: datetime, variables: Mapping[str, Value]
    ) -> bool:
        """Whether the form's `screenOutIf` holds."""
        rule = self._screen_out
        return rule is not None and self._hold([rule], answers, now, variables)[0]

    def _hold(
        self,
        rules: Sequence[Rule | None],
        answers: dict[str, Value],
        now: datetime,
        variables: Mapping[str, Value],
    ) -> list[bool]:
        run = Run(on_clock(now.astimezone(UTC)), variables, Budget())
        scope = Scope(run, self._root, answers)
        try:
            settle(scope)
            return [bool(rule and rule.holds(scope)) for rule in rules]
        except (TooCostlyError, RecursionError):
            return [False] * len(rules)

    def _check_in_any_zone(self, answers: dict[str, Value], now: datetime, run: Run) -> Verdict:
        """The respondent's time zone is unknown, so the one that best explains the answers wins."""

        def distance(verdict: Verdict) -> tuple[int, int]:
            changed = sum(verdict.answers.get(name) != value for name, value in answers.items())
            return len(verdict.problems), changed

        best = self._check_in_any_order(answers, run)
        if not run.clock_readings:
            return best
        zones = OUTER_ZONES + INNER_ZONES if run.has_read_time and best.problems else OUTER_ZONES
        for hours in zones:
            if distance(best) == (0, 0):
                break
            there = on_clock(now + timedelta(hours=hours))
            if run.would_differ_at(there):
                verdict = self._check_in_any_order(answers, run.afresh(there))
                best = min(best, verdict, key=distance)
        return best

    def _check_in_any_order(self, answers: dict[str, Value], run: Run) -> Verdict:
        """A value that another order may have left counts, if it saves a response or an answer."""
        first = self._check(answers, run)
        if not run.doubts:
            return first

        def harm(verdict: Verdict) -> tuple[int, int]:
            missing = map(self._root.slots.get, answers.keys() - verdict.answers.keys())
            lost = [s for s in missing if s and not s.is_locked and s not in run.doubts]
            return len(verdict.problems), len(lost)

        trials = [{slot: value} for slot, values in run.doubts.items() for value in values]
        if len(run.doubts) > 1:
            trials.insert(0, {slot: values[0] for slot, values in run.doubts.items()})
        best, assumed = first, run.assumed
        for trial in trials[:_MAX_TRIALS]:
            if harm(best) == (0, 0):
                break
            other = run.afresh(run.now)
            other.assumed = {**assumed, **trial}
            if harm(verdict := self._check(answers, other)) < harm(best):
                best, assumed = verdict, other.assumed
        return best if best.is_valid else first

    def _check(self, answers: dict[str, Value], run: Run) -> Verdict:
        scope = Scope(run, self._root, answers)
        settle(scope)
        misfits: list[Problem] = []
        cleaned = clean(scope, misfits)
        found = misfits + self._route.faults(scope)
        if not found:
            return Verdict(cleaned, ())
        by_path: dict[tuple[str, ...], Problem] = {}
        for problem in found:
            by_path.setdefault(problem.path, problem)
        last = len(self._position)
        problems = sorted(by_path.values(), key=lambda p: self._position.get(p.keys[0], last))
        return Verdict(cleaned, tuple(problems[:MAX_PROBLEMS]))


def _condition(text: str, root: Group) -> tuple[Rule | None, tuple[Finding, ...]]:
    rules = Rules(root, Findings())
    try:
        rule = rules.compile(text, (), Site(root))
        rules.link()
    except InvalidError as error:
        return None, (Finding(Severity.ERROR, FindingCode.REFUSED, error.message, ()),)
    if rule is not None and rule.is_never_true and not rules.findings.listed():
        rules.findings.error(FindingCode.NEVER_TRUE, (), "This is false whatever the answers.")
    return rule, rules.findings.listed()


def lint(definition: Value) -> tuple[Finding, ...]:
    """A form's findings, or the one reason why it can't be compiled."""
    try:
        return Checker(definition).findings
    except InvalidError as error:
        return (refused(error),)
