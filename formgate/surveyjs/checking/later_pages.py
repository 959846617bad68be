"""Tells the author about rules that a later answer can change, after their page was passed."""

from collections.abc import Iterator

from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.findings import FindingCode
from formgate.surveyjs.checking.kinds.base import Rows
from formgate.surveyjs.checking.model import Node, Question, Rule, Slot, is_never


def report_later_pages(builder: Builder) -> None:
    form = builder.form
    if form.text("questionsOnPageMode") == "singlePage" or form.flag("isSinglePage"):
        return
    first_asked: dict[Slot, int] = {}
    for number, page in enumerate(builder.pages):
        for question in page.questions():
            if not (
                question.slot.is_locked or any(is_never(n.visible) for n in question.lineage())
            ):
                first_asked.setdefault(question.slot, number)
    for number, page in enumerate(builder.pages[:-1]):
        for rule in _rules_in(page):
            slots = (part for part in rule.needs if isinstance(part, Slot))
            if later := next((s for s in slots if first_asked.get(s, number) > number), None):
                message = (
                    f'This reads "{later.name}", which is asked on a later page. The server judges '
                    "every page by the final answers, so it may send a respondent back here."
                )
                builder.findings.warn(FindingCode.LATER_PAGE, rule.place, message)


def _rules_in(node: Node) -> Iterator[Rule]:
    for condition in (node.visible, node.required):
        # A rule at the node's own place wraps the author's, or stands for a choice that was made.
        if isinstance(condition, Rule) and condition.place != node.place:
            yield condition
        elif isinstance(condition, Rule):
            yield from (part for part in condition.needs if isinstance(part, Rule))
    if isinstance(node, Question):
        yield from node.validation_rules
        if isinstance(node.kind, Rows):
            yield from _rules_in(node.kind.template)
    for child in node.children:
        yield from _rules_in(child)
