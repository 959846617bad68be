"""Puts slots in an order in which one pass works them all out, and finds the cycles."""

from collections.abc import Callable, Iterable, Iterator

from formgate.surveyjs.checking.model import Group, Part, Slot

Needs = Callable[[Part], Iterable[Part]]


def components(starts: Iterable[Part], needs: Needs) -> Iterator[list[Part]]:
    """Tarjan's strongly connected components, each after those that it needs.

    Without recursion, since a chain of conditions can be thousands long.
    """
    number: dict[Part, int] = {}
    lowest: dict[Part, int] = {}
    open_parts: list[Part] = []
    trail: list[tuple[Part, Iterator[Part], int]] = []

    def enter(part: Part) -> None:
        number[part] = lowest[part] = len(number)
        trail.append((part, iter(needs(part)), len(open_parts)))
        open_parts.append(part)

    for start in starts:
        if start not in number:
            enter(start)
        while trail:
            part, remaining, position = trail[-1]
            if (needed := next(remaining, None)) is None:
                trail.pop()
                if lowest[part] < number[part]:
                    above = trail[-1][0]
                    lowest[above] = min(lowest[above], lowest[part])
                    continue
                component = open_parts[position:]
                del open_parts[position:]
                for member in component:
                    del lowest[member]
                yield component
            elif needed not in number:
                enter(needed)
            elif needed in lowest:
                lowest[part] = min(lowest[part], number[needed])


def is_cycle(component: list[Part], needs: Needs) -> bool:
    return len(component) > 1 or component[0] in needs(component[0])


def slots_among(component: list[Part], position: dict[Slot, int]) -> list[Slot]:
    """In order. An element without an answer has a slot too, which has no position."""
    own = (part for part in component if isinstance(part, Slot) and part in position)
    return sorted(own, key=position.__getitem__)


def put_in_order(group: Group) -> list[Part]:
    """Orders the group and those inside it. Returns what they need from the groups around."""
    for slot in group.slots.values():
        if slot.rows is not None:
            slot.needs += put_in_order(slot.rows)

    outer: dict[Part, None] = {}

    def local_needs(part: Part) -> list[Part]:
        outer.update((needed, None) for needed in part.needs if needed.group is not group)
        return [needed for needed in part.needs if needed.group is group]

    position = {slot: index for index, slot in enumerate(group.slots.values())}
    for component in components(group.slots.values(), local_needs):
        if slots := slots_among(component, position):
            group.order.append(slots if is_cycle(component, local_needs) else slots[0])
    around = set(group.lineage())
    return [part for part in outer if part.group in around]
