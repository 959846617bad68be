"""Compiles the form's expressions into rules. Names are looked up once the form is whole."""

from collections.abc import Callable

from formgate.surveyjs.checking.findings import Findings
from formgate.surveyjs.checking.linking import Linker, parsed, undecidable
from formgate.surveyjs.checking.model import Group, Rule
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.proofreading import Proofreader
from formgate.surveyjs.checking.scope import Run, Scope
from formgate.surveyjs.checking.source import Place, Source
from formgate.surveyjs.expressions.budget import Budget, TooCostlyError
from formgate.surveyjs.expressions.values import Date, UndecidableError, Value

_LISTS_OF_CONDITIONS = frozenset(
    ["triggers", "validators", "completedHtmlOnCondition", "navigateToUrlOnCondition"]
)


class Rules:
    def __init__(self, root: Group, findings: Findings) -> None:
        self.findings = findings
        self._root = root
        self.outside_names: set[str] = set()
        self._waiting: list[Callable[[], None]] = []

    def read(
        self,
        source: Source,
        name: str,
        site: Site,
        *,
        then: Callable[[Value], Value] | None = None,
        if_broken: bool | None = None,
    ) -> Rule | None:
        """The expression in a property. One that doesn't parse is `if_broken`, or no rule."""
        return self.compile(source.text(name), (*source.place, name), site, then, if_broken)

    def compile(
        self,
        text: str,
        place: Place,
        site: Site,
        then: Callable[[Value], Value] | None = None,
        if_broken: bool | None = None,
    ) -> Rule | None:
        if not text:
            return None
        expression = parsed(text, place, self.findings)
        if expression is None:
            return None if if_broken is None else Rule(site.group, place, lambda _: if_broken)
        rule = Rule(site.group, place, undecidable)

        def link() -> None:
            Proofreader(site, place, self.findings).read(
                expression, is_condition=_is_condition(place)
            )
            evaluate = Linker(rule, site, self._root, self.findings).link(expression)
            self.outside_names.update(rule.outside_names)
            rule.evaluate = evaluate if then is None else lambda scope: then(evaluate(scope))
            rule.is_never_true = not (rule.inputs or rule.needs) and _is_false_at_any_time(rule)

        self.later(link)
        return rule

    def later(self, link: Callable[[], None]) -> None:
        self._waiting.append(link)

    def link(self) -> None:
        for link in self._waiting:
            link()
        self._waiting.clear()


def _is_condition(place: Place) -> bool:
    """One from outside the form, such as a quota's, has no place in it."""
    if not place or str(place[-1]).endswith("If"):
        return True
    return place[-1] == "expression" and not _LISTS_OF_CONDITIONS.isdisjoint(place)


def _is_false_at_any_time(rule: Rule) -> bool:
    run = Run(Date(0), {}, Budget())
    try:
        return rule(Scope(run, rule.group, {})) is False and not run.clock_readings
    except (UndecidableError, TooCostlyError):
        return False
