"""Reads calculated values and the six triggers."""

from dataclasses import dataclass

from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.findings import FindingCode, Limit
from formgate.surveyjs.checking.linking import undecidable
from formgate.surveyjs.checking.model import Question, Rule, Setter, Slot
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.paths import readings, split
from formgate.surveyjs.checking.source import Source
from formgate.surveyjs.expressions.values import as_number, is_blank, to_text

_SETTING = ("setvalue", "copyvalue", "runexpression")
_OLD_OPERATORS = (
    "notequal",
    "contains",
    "notcontains",
    "greater",
    "less",
    "greaterorequal",
    "lessorequal",
)


@dataclass(frozen=True, slots=True)
class Jump:
    """A trigger that takes the respondent to a question, or with none to the end."""

    condition: Rule
    target: Question | None


def read_calculated_values(builder: Builder) -> None:
    root, findings = builder.root, builder.findings
    for source in builder.form.objects("calculatedValues"):
        findings.spend(Limit.TRIGGERS, source.place)
        name = source.text("name")
        if name.lower() in root.by_name:
            message = f'A question or another calculated value is called "{name}".'
            findings.error(FindingCode.DUPLICATE, (*source.place, "name"), message)
        rule = builder.rules.read(source, "expression", Site(root))
        if name:
            slot = root.variable(name, source.place)
            slot.is_stored |= source.flag("includeIntoResult")
            if rule:
                slot.setters.append(Setter(rule))
                slot.computed_from.append(rule)


def read_triggers(builder: Builder) -> list[Jump]:
    """Gives the slots their setters, and returns the triggers that move the respondent."""
    jumps = []
    for source in builder.form.objects("triggers"):
        builder.findings.spend(Limit.TRIGGERS, source.place)
        kind = source.type_name.removesuffix("trigger")
        text, place = source.text("expression") or _old_style(source), (*source.place, "expression")
        condition = builder.rules.compile(text, place, Site(builder.root))
        if kind not in (*_SETTING, "visible", "complete", "skip"):
            builder.findings.leave_to_browser(source.place, f'the trigger "{source.text("type")}"')
        elif kind in _SETTING and (condition or (kind == "copyvalue" and not text)):
            _add_setter(kind, source, condition, builder)
        elif condition and kind == "visible":
            _show_when(condition, source, builder)
        elif condition and kind == "complete":
            jumps.append(Jump(condition, None))
        elif condition and kind == "skip":
            if target := builder.root.questions.get(source.text("gotoName").lower()):
                jumps.append(Jump(condition, target))
            else:
                _report_unknown(source, "gotoName", source.text("gotoName"), builder)
    for slot in builder.root.slots.values():
        # A calculated value that nothing computes declares a host page's variable.
        if slot.is_variable and not slot.setters:
            slot.setters.append(Setter(undecidable))
    return jumps


def _old_style(source: Source) -> str:
    """Before expressions, a trigger had a name, an operator and a value."""
    name, operator, value = (
        source.text("name"),
        source.text("operator").lower(),
        source.get("value"),
    )
    if name and operator in ("empty", "notempty"):
        return f"{{{name}}} {operator}"
    if not name or is_blank(value):
        return ""
    is_bare = as_number(value) is not None or to_text(value).lower() in ("true", "false")
    operand = to_text(value) if is_bare else f"'{to_text(value)}'"
    return f"{{{name}}} {operator if operator in _OLD_OPERATORS else '='} {operand}"


def _add_setter(kind: str, source: Source, condition: Rule | None, builder: Builder) -> None:
    site, constant, rule = Site(builder.root), source.get("setValue"), None
    if kind == "runexpression":
        rule = builder.rules.read(source, "runExpression", site)
    elif kind == "copyvalue" and (name := source.text("fromName")):
        text = f"displayValue('{name}')" if source.flag("copyDisplayValue") else f"{{#{name}}}"
        rule = builder.rules.compile(text, (*source.place, "fromName"), site)
    slot = _target(source, builder) if rule or kind == "setvalue" else None
    if slot is None:
        return
    causes = tuple(filter(None, (condition, rule if kind == "copyvalue" else None)))
    slot.setters.append(Setter(rule or (lambda _: constant), condition, causes, rule))
    slot.computed_from += filter(None, (condition, rule))
    if rule is None:
        slot.leftovers.append(constant)


def _target(source: Source, builder: Builder) -> Slot | None:
    root, name, place = builder.root, source.text("setToName"), (*source.place, "setToName")
    if not name:
        return None
    if source.flag("isVariable"):
        return root.variable(name, place)
    for start, rest in readings(split(name)):
        slot, key = root.by_name.get(start, (None, None))
        if slot is None or slot.is_variable:
            continue
        if not rest and key == slot.key:
            return slot
        # One cell or one comment, which the server doesn't follow.
        while slot is not None:
            slot.is_trusted = True
            inside = slot.rows.by_name if slot.rows else {}
            slot = next((inside[step][0] for step in rest if step in inside), None)
        builder.findings.leave_to_browser(place, "how to set a part of an answer", "this value")
        return None
    if "." in name:
        _report_unknown(source, "setToName", name, builder)
        return None
    message = f'No question is called "{name}". The value is stored under that name all the same.'
    builder.findings.warn(FindingCode.UNKNOWN_NAME, place, message)
    return root.slot(name, place)


def _show_when(condition: Rule, source: Source, builder: Builder) -> None:
    for listed, named in (("pages", builder.root.nodes), ("questions", builder.root.questions)):
        for name, _ in source.entries(listed):
            if (node := named.get(to_text(name).lower())) is None:
                _report_unknown(source, listed, to_text(name), builder)
            elif isinstance(node.visible, bool):
                node.visible = condition


def _report_unknown(source: Source, property_name: str, name: str, builder: Builder) -> None:
    message = f'Nothing is called "{name}", so this trigger has no effect on it.'
    builder.findings.warn(FindingCode.UNKNOWN_NAME, (*source.place, property_name), message)
