"""A compiled form: the tree that respondents see, and the slots that hold its values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from formgate.surveyjs.checking.source import Place, Source
from formgate.surveyjs.expressions.values import UndecidableError, Value, is_empty

if TYPE_CHECKING:
    from formgate.surveyjs.checking.kinds.base import Kind, Rows
    from formgate.surveyjs.checking.scope import Scope

Evaluate = Callable[["Scope"], Value]
# Says what is wrong with an answer, or None.
Validator = Callable[[Value, "Scope"], str | None]


# Parts refer to one another, so a generated repr of one can run to gigabytes.
@dataclass(eq=False, repr=False, slots=True)
class Part:
    group: "Group"
    place: Place
    # What must be worked out before this part is.
    needs: list["Part"] = field(default_factory=list, init=False)


@dataclass(eq=False, repr=False, slots=True)
class Rule(Part):
    evaluate: Evaluate
    # The variables that it reads.
    inputs: list[Evaluate] = field(default_factory=list, init=False)
    # The names in it that nothing in the form has, in lower case.
    outside_names: list[str] = field(default_factory=list, init=False)
    # It is false whatever the answers and the time.
    is_never_true: bool = field(default=False, init=False)

    def __call__(self, scope: "Scope") -> Value:
        return self.evaluate(scope)

    def holds(self, scope: "Scope") -> bool | None:
        """None where only the browser can tell."""
        try:
            return self.evaluate(scope) is True
        except UndecidableError:
            return None

    def has_input(self, scope: "Scope") -> bool:
        """The browser runs a trigger when an input changes, so not while all are untouched."""
        return not self.inputs or not all(is_empty(read(scope)) for read in self.inputs)


def is_never(condition: bool | Rule | None) -> bool:
    return condition is False or (isinstance(condition, Rule) and condition.is_never_true)


@dataclass(eq=False, repr=False, slots=True)
class Node(Part):
    """A page, a panel, or the template of a row."""

    source: Source
    name: str
    parent: "Node | None"
    children: list["Node"] = field(default_factory=list)
    # For the template of a row: the question that repeats it.
    owner: "Question | None" = None
    visible: bool | Rule = True
    enabled: bool | Rule = True
    required: bool | Rule = False
    # Set by `mark_constants`, once the form is whole.
    is_always_shown: bool = False
    is_always_enabled: bool = False
    can_fail: bool = True
    fallible_children: list["Node"] = field(default_factory=list)

    def lineage(self) -> Iterator["Node"]:
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def surroundings(self) -> Iterator["Node"]:
        """Its lineage, and on through the questions whose rows it is in."""
        for node in self.lineage():
            yield node
            if node.owner is not None:
                yield from node.owner.surroundings()

    def questions(self) -> Iterator["Question"]:
        for child in self.children:
            if isinstance(child, Question):
                yield child
            yield from child.questions()


@dataclass(eq=False, repr=False, slots=True)
class Question(Node):
    """Its children are the panels that its choices reveal."""

    slot: "Slot" = field(init=False)
    kind: "Kind" = field(init=False)
    # SurveyJS's clearIfInvisible, with the form's default filled in.
    clearing: str = "onComplete"
    # The row template that it is in, if any.
    template: Node | None = None
    default: Evaluate | None = None
    has_comment: bool = False
    validators: list[Validator] = field(default_factory=list)
    # The expressions that only validation reads.
    validation_rules: list[Rule] = field(default_factory=list)


@dataclass(frozen=True, eq=False, slots=True)
class Setter:
    """One way in which the form itself sets a value."""

    value: Evaluate
    when: Rule | None = None
    # The rules whose inputs set it off. With none, it runs all the time.
    causes: tuple[Rule, ...] = ()
    # The rule behind `value`, unless that is a constant or the default.
    formula: Rule | None = None


@dataclass(eq=False, repr=False, slots=True)
class Slot(Part):
    """One key of the answers. Questions with the same name or `valueName` share it."""

    name: str
    # Its key among a scope's values. A variable's differs from any question's.
    key: str
    questions: list[Question] = field(default_factory=list)
    setters: list[Setter] = field(default_factory=list)
    # The rules behind its setters and its default.
    computed_from: list[Part] = field(default_factory=list)
    # Constants that a setter or a default row may have left behind.
    leftovers: list[Value] = field(default_factory=list)
    # For a question that repeats a template: what a row holds, and how rows are laid out.
    rows: "Group | None" = None
    layout: "Rows | None" = None
    comment_key: str | None = None
    # The most characters in its comment, or 0 for any number.
    comment_length: int = 0
    is_stored: bool = True
    # The form can give it a value: a default or a setter.
    has_source: bool = False
    # Its question may have a value in the browser that is never sent.
    can_answer_itself: bool = False
    # No respondent can change it.
    is_locked: bool = False
    # While its questions are disabled, any of these shows that the form set it last.
    locked_when: list[bool | Rule] = field(default_factory=list)
    # It is set in a way that the server doesn't follow, so it is taken as sent.
    is_trusted: bool = False
    is_variable: bool = False
    # An expression names it.
    is_read: bool = False
    # Its question, if it has just one and respondents may answer it.
    sole_question: Question | None = None
    # The formula of an expression question, if nothing else has a say in its value.
    sole_formula: Evaluate | None = None


@dataclass(eq=False, repr=False, slots=True)
class Group:
    """The slots of the form, or of one row. Lookups are by name in lower case."""

    parent: "Group | None" = None
    # The slot, in the parent, whose rows these are.
    container: Slot | None = None
    # How expressions name the row: "panel", "row", or both where questions share it.
    prefixes: set[str] = field(default_factory=set)
    # The slot that `{matrix}` means.
    matrix: Slot | None = None
    slots: dict[str, Slot] = field(default_factory=dict)
    by_name: dict[str, tuple[Slot, str]] = field(default_factory=dict)
    nodes: dict[str, Node] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    # The form can give one of its slots a value.
    has_source: bool = False
    # Each slot after those that it needs. A list is a cycle.
    order: list[Slot | list[Slot]] = field(default_factory=list)

    def slot(self, name: str, place: Place) -> Slot:
        if name not in self.slots:
            slot = self.slots[name] = Slot(self, place, name, name)
            self.by_name.setdefault(name.lower(), (slot, name))
        return self.slots[name]

    def variable(self, name: str, place: Place) -> Slot:
        """In an expression, a variable hides a question of the same name."""
        key = f"\0{name.lower()}"
        if key not in self.slots:
            slot = self.slots[key] = Slot(self, place, name, key, is_stored=False, is_variable=True)
            self.by_name[name.lower()] = slot, key
        return self.slots[key]

    def question(self, name: str) -> Question | None:
        """The nearest question of this name, here or in a group around."""
        found = (group.questions.get(name.lower()) for group in self.lineage())
        return next(filter(None, found), None)

    def lineage(self) -> Iterator["Group"]:
        group: Group | None = self
        while group is not None:
            yield group
            group = group.parent


def sources_of(start: Part) -> Iterator[Slot]:
    """The slots that a rule reads, and those that they are computed from."""
    seen: set[Part] = set()
    waiting = [start]
    while waiting:
        part = waiting.pop()
        if part not in seen:
            seen.add(part)
            if isinstance(part, Slot):
                yield part
                cells = part.rows.slots.values() if part.rows else ()
                waiting += [*part.computed_from, *cells]
            else:
                waiting += part.needs
