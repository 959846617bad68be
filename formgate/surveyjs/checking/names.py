"""Finds what a `{name}` means, from where its expression stands in the form."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from formgate.surveyjs.checking.model import Evaluate, Group, Node, Part, Question, Slot
from formgate.surveyjs.checking.paths import Step, follow, readings
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.definitions import TOTALS_SUFFIX
from formgate.surveyjs.expressions.values import Value

_UNWRAPPED = "-unwrapped"
# The first row is panel 0, and row 1.
_FIRST_INDEX = {"panel": 0, "row": 1}


@dataclass(frozen=True, slots=True)
class Site:
    """Where an expression stands."""

    group: Group
    node: Node | None = None
    # It is asked once for each choice, row or column, which is `{item}`.
    has_item: bool = False


@dataclass(frozen=True, slots=True)
class Meaning:
    read: Evaluate
    needs: list[Part] = field(default_factory=list)
    # Set where the name leads to a slot: that slot, and the steps on from there.
    slot: Slot | None = None
    rest: list[Step] = field(default_factory=list)
    # It is the comment that goes with the slot's answer.
    is_comment: bool = False


def resolve(steps: list[Step], site: Site, *, as_stored: bool = False) -> Meaning | None:
    """`as_stored` keeps the objects in which a question may wrap its choices."""
    first, node = steps[0], site.node
    if site.has_item and steps in (["item"], ["choice"], ["self"]):
        return Meaning(lambda scope: scope.run.item)
    if isinstance(node, Question):
        if steps == ["self"]:
            return _slot_meaning(node.slot, node.slot.key, [], as_stored)
        in_panel = node.parent is not None and node.parent.parent is not None
        if (
            first == "panel"
            and in_panel
            and (sibling := _in_group(steps[1:], site.group, as_stored))
        ):
            return sibling
    for group in site.group.lineage():
        find = _in_row if group.parent else _in_group
        if found := find(steps, group, as_stored):
            return found
    return None


def _in_group(steps: list[Step], group: Group, as_stored: bool) -> Meaning | None:
    for name, rest in readings(steps):
        if found := group.by_name.get(name) or group.by_name.get(name.removesuffix(_UNWRAPPED)):
            return _slot_meaning(*found, rest, as_stored)
    return None


def _slot_meaning(slot: Slot, key: str, rest: list[Step], as_stored: bool) -> Meaning:
    group = slot.group
    kind = slot.questions[0].kind if slot.questions and key == slot.key else None
    unwrap = kind.unwrapper(as_stored or str in map(type, rest)) if kind else None

    def read(scope: Scope) -> Value:
        scope.run.budget.check()
        return (scope if scope.group is group else scope.within(group)).known(key)

    def read_inside(scope: Scope) -> Value:
        return follow(unwrap(read(scope)) if unwrap else read(scope), rest)

    meaning = Meaning(read_inside if unwrap or rest else read, [slot], slot, rest, key != slot.key)
    cell, beyond = (rest and destination(meaning)) or (slot, rest)
    if cell is slot or beyond or not cell.questions:
        return meaning
    unmasked = cell.questions[0].kind.unmasked
    return replace(meaning, read=lambda scope: unmasked(read_inside(scope)))


def destination(meaning: Meaning) -> tuple[Slot, list[Step]] | None:
    """The innermost slot on a name's path, and the steps that lead on from it."""
    slot, rest = meaning.slot, meaning.rest
    if slot is None or meaning.is_comment:
        return None
    if slot.rows is None or slot.layout is None:
        return slot, rest
    inside = rest if slot.layout.shape == "one row" else rest[1:]
    inner = _in_group(inside, slot.rows, as_stored=False)
    return destination(inner) if inner else (slot, rest)


def _in_row(steps: list[Step], group: Group, as_stored: bool) -> Meaning | None:
    first, *rest = steps
    for prefix in group.prefixes:
        if not rest and prefix in _FIRST_INDEX and (found := _about_row(first, prefix, group)):
            return found
        if first == prefix:
            return _in_group(rest, group, as_stored)
        if first in (f"prev{prefix}", f"next{prefix}"):
            return _in_neighbour(rest, group, 1 if first == f"next{prefix}" else -1, as_stored)
    outer = group.parent
    if outer and first == "parentpanel" and "panel" in group.prefixes & outer.prefixes:
        return _in_group(rest, outer, as_stored)
    if outer and first == "totalrow" and group.matrix:
        return _in_group([group.matrix.name.lower() + TOTALS_SUFFIX, *rest], outer, as_stored)
    return None


def _about_row(name: Step, prefix: str, group: Group) -> Meaning | None:
    def of_row(read: Callable[[Scope], Value], *needs: Part) -> Meaning:
        return Meaning(lambda scope: read(scope.within(group)), list(needs))

    container, matrix, start = group.container, group.matrix, _FIRST_INDEX[prefix]
    if container is None:
        return None
    if name == f"{prefix}index":
        return of_row(lambda row: row.index + start)
    if name == f"visible{prefix}index":
        return of_row(lambda row: _position(row, _shown_rows(row, container)) + start, container)
    if matrix and name == "matrix":
        return of_row(
            lambda row: [_unmasked(r) for r in _shown_rows(row, matrix) if r.values], matrix
        )
    if matrix and name in ("item", "rowname", "rowvalue", "rowtitle"):
        titled = name == "rowtitle"
        return of_row(lambda row: matrix.layout and matrix.layout.row_name(row.row_key, titled))
    return None


def _in_neighbour(steps: list[Step], group: Group, offset: int, as_stored: bool) -> Meaning | None:
    inner, container = _in_group(steps, group, as_stored), group.container
    if inner is None or container is None:
        return None

    def read(scope: Scope) -> Value:
        row = scope.within(group)
        siblings = row.parent.rows.get(container, []) if row.parent else []
        index = row.index + offset
        while 0 <= index < len(siblings):
            if _is_shown(siblings[index], container):
                return inner.read(siblings[index])
            index += offset
        return None

    # Rows are worked out from the first, so only a look ahead makes a cycle.
    return Meaning(read, [container] if offset > 0 else [])


def _unmasked(row: Scope) -> dict[str, Value]:
    slots = row.group.slots
    return {
        key: slots[key].questions[0].kind.unmasked(value)
        if type(value) is str and key in slots and slots[key].questions
        else value
        for key, value in row.values.items()
    }


def _is_shown(row: Scope, container: Slot) -> bool:
    return container.layout is None or row.decides(container.layout.template.visible) is not False


def _shown_rows(row: Scope, container: Slot) -> list[Scope]:
    row.run.budget.check()
    rows = row.within(container.group).rows.get(container, [])
    if container.layout is None or container.layout.template.visible is True:
        return rows
    return [sibling for sibling in rows if _is_shown(sibling, container)]


def _position(row: Scope, rows: list[Scope]) -> int:
    return rows.index(row) if row in rows else -1
