"""Tells the author about values, and conditions, that depend on themselves."""

from collections.abc import Iterable

from formgate.surveyjs.checking.findings import FindingCode, Findings
from formgate.surveyjs.checking.model import Group, Node, Part, Rule, Slot
from formgate.surveyjs.checking.ordering import components, is_cycle, slots_among

_NAMES_SHOWN = 5


def report_cycles(group: Group, findings: Findings) -> None:
    def needs(part: Part) -> list[Part]:
        # A table's cells may read its own totals without any cell depending on itself.
        return [p for p in _decided_by(part) if p.group is group and not getattr(p, "rows", None)]

    position = {slot: index for index, slot in enumerate(group.slots.values())}
    for component in components(group.slots.values(), needs):
        slots = slots_among(component, position)
        if slots and is_cycle(component, needs):
            _report(slots, [part for part in component if isinstance(part, Rule)], findings)
    for slot in group.slots.values():
        if slot.rows is not None:
            report_cycles(slot.rows, findings)


def _decided_by(part: Part) -> Iterable[Part]:
    if isinstance(part, Slot):
        # Questions that reset or copy each other are common, and harmless while editable.
        return [*part.questions, *(part.computed_from if part.is_locked else ())]
    if isinstance(part, Node):
        return [cause for cause in (part.parent, part.visible) if isinstance(cause, Part)]
    return part.needs


def _report(slots: list[Slot], rules: list[Rule], findings: Findings) -> None:
    names = ", ".join(f'"{slot.name}"' for slot in slots[:_NAMES_SHOWN])
    names += " and more" if len(slots) > _NAMES_SHOWN else ""
    subject = f"{names} depend on each other" if slots[1:] else f"{names} depends on itself"
    place = min((rule.place for rule in rules), key=str, default=slots[0].place)
    if all(slot.is_locked and slot.computed_from for slot in slots):
        message = f"{subject}. A value that never settles is stored as the browser sent it."
        findings.error(FindingCode.CYCLE, place, message)
    else:
        message = f"{subject}: an answer can hide its own question, and is then dropped."
        findings.warn(FindingCode.CYCLE, place, message)
