from dataclasses import dataclass, field

from formgate.surveyjs.checking.model import Node, Question
from formgate.surveyjs.checking.scope import Scope


@dataclass(frozen=True, slots=True)
class Problem:
    # Down to the question, by names and rows: ("parcels", "0", "zip").
    path: tuple[str, ...]
    message: str
    # The same place by the keys of the answers, which differ where there is a `valueName`.
    keys: tuple[str, ...] = ()
    # Something wasn't given, as against something given that is wrong.
    is_missing: bool = field(default=False, compare=False)


def problem_at(node: Node, scope: Scope, message: str, *, is_missing: bool = False) -> Problem:
    path: list[str] = []
    keys: list[str] = []
    while True:
        # A panel without a name is reported at the row, or at the page.
        node = next((named for named in node.lineage() if named.name), node)
        path[:0] = [node.name] if node.name else []
        keys[:0] = [node.slot.name] if isinstance(node, Question) else path[: bool(node.name)]
        *_, top = lineage = list(node.lineage())
        # A question that a choice reveals is inside the question with that choice.
        path[:0] = [outer.name for outer in lineage[:0:-1] if isinstance(outer, Question)]
        if top.owner is None or scope.parent is None:
            return Problem(tuple(path), message, tuple(keys), is_missing)
        row = [] if scope.row_key is None else [str(scope.row_key)]
        path[:0] = keys[:0] = row
        node, scope = top.owner, scope.parent
