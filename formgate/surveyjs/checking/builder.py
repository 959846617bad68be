"""Reads a definition's pages into a tree of nodes, and gives each question its slot."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from formgate.surveyjs.checking.findings import FindingCode, Findings, Limit, refusal
from formgate.surveyjs.checking.kinds import choices, grid, masked, matrices, rows, simple, typed
from formgate.surveyjs.checking.kinds.base import Kind, Rows
from formgate.surveyjs.checking.loading import loaded, loaded_form, loaded_question
from formgate.surveyjs.checking.model import Group, Node, Question, Rule, Setter, Slot, is_never
from formgate.surveyjs.checking.names import Site
from formgate.surveyjs.checking.rules import Rules
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.source import Place, Source
from formgate.surveyjs.checking.validators import read_validators
from formgate.surveyjs.custom_types import COMPOSITE
from formgate.surveyjs.definitions import COMMENT_SUFFIX, WITHOUT_ANSWER
from formgate.surveyjs.expressions.values import UndecidableError, Value, is_blank, is_truthy

# Real forms go 3 deep.
MAX_NESTING = 20

_KINDS: dict[str, type[Kind]] = {
    "text": typed.Text,
    "comment": typed.Comment,
    "radiogroup": choices.Select,
    "dropdown": choices.Select,
    "buttongroup": choices.Select,
    "imagepicker": choices.Select,
    "checkbox": choices.MultiSelect,
    "tagbox": choices.MultiSelect,
    "ranking": choices.Ranking,
    "imagemap": choices.Area,
    "boolean": simple.Boolean,
    "rating": simple.Rating,
    "slider": simple.Slider,
    "file": simple.Files,
    "signaturepad": simple.Signature,
    "expression": simple.Expression,
    **dict.fromkeys(WITHOUT_ANSWER, simple.NoAnswer),
    "matrix": grid.Grid,
    "multipletext": rows.Fields,
    "paneldynamic": rows.Panels,
    COMPOSITE: rows.Composite,
    "matrixdynamic": matrices.DynamicMatrix,
    "matrixdropdown": matrices.FixedMatrix,
}
_CLEARING = ("none", "onComplete", "onHidden", "onHiddenContainer")
_NEEDED_LISTS = {
    **dict.fromkeys(("radiogroup", "checkbox", "dropdown", "tagbox"), ("choices",)),
    **dict.fromkeys(("ranking", "imagepicker"), ("choices",)),
    **dict.fromkeys(("matrix", "matrixdropdown"), ("rows", "columns")),
    "matrixdynamic": ("columns",),
}
_OTHER_CHOICES = (
    *("dataList", "choicesByUrl", "choicesFromQuestion", "choicesLazyLoadEnabled"),
    *("choicesMax", "allowCustomChoices", "showOtherItem", "hasOther"),
)


class Builder:
    def __init__(self, form: Source) -> None:
        self.form = form = loaded_form(form)
        self.root = Group()
        self.findings = Findings()
        self.rules = Rules(self.root, self.findings)
        self.max_comment_length = form.count("maxCommentLength", "maxOthersLength")
        setting = form.get("clearInvisibleValues")
        self._clearing = (
            "none" if setting is False else setting if setting in _CLEARING else "onComplete"
        )
        self._depth = 0
        self.pages: list[Node] = []
        # Where each data list is first named.
        self.data_lists: dict[str, Place] = {}
        self.start_page: Node | None = None

    def add_pages(self) -> None:
        form = self.form
        elements = {key: v for key, v in form.json.items() if key in ("elements", "questions")}
        sources = [*map(loaded, form.objects("pages"))] or [replace(form, json=elements)]
        has_start = len(sources) > 1 and form.flag("firstPageIsStartPage", "firstPageIsStarted")
        for number, source in enumerate(sources, 1):
            page = Node(self.root, source.place, source, source.name or f"page{number}", None)
            self.pages.append(page)
            if has_start and number == 1:
                self.start_page = page
            self._add_container(page)
        if self.start_page:
            self.start_page.visible = True

    def add_elements(self, parent: Node, sources: list[Source]) -> None:
        self._depth += 1
        # The first level is the page.
        if self._depth > MAX_NESTING + 1:
            raise refusal(f"Panels nest at most {MAX_NESTING} deep.", parent.place)
        for source in sources:
            if source.type_name in ("panel", "flowpanel"):
                panel = Node(parent.group, source.place, loaded(source), source.name, parent)
                parent.children.append(panel)
                self._add_container(panel)
            else:
                self.add_of_type(parent, source, source.type_name)
        self._depth -= 1

    def _add_container(self, node: Node) -> None:
        self._read_conditions(node)
        first = node.group.nodes.setdefault(node.name.lower(), node) if node.name else node
        if first is not node and not _share_rows(first, node):
            message = f'Another page or panel is called "{node.name}".'
            self.findings.warn(FindingCode.DUPLICATE, (*node.place, "name"), message)
        self.add_elements(node, node.source.objects("elements", "questions"))

    def add_of_type(self, parent: Node, source: Source, type_name: str) -> Question:
        if type_name in _KINDS:
            names_list = source.text("dataList")
            source = loaded_question(source, type_name, is_in_row=parent.group is not self.root)
            if names_list and not source.text("dataList"):
                message = "Only a dropdown or a tag box takes its choices from a data list."
                self.findings.error(FindingCode.UNANSWERABLE, (*source.place, "dataList"), message)
            self._report_nothing_offered(source, type_name)
        return self.add_question(parent, source, self._kind(source, type_name))

    def _report_nothing_offered(self, source: Source, type_name: str) -> None:
        # A column can take its matrix's choices.
        is_cell = source.type_name != type_name
        for name in () if is_cell else _NEEDED_LISTS.get(type_name, ()):
            others = _OTHER_CHOICES if name == "choices" else ()
            if not any(map(source.get, (name, *others))):
                message = f"This question has no {name}."
                self.findings.warn(FindingCode.UNANSWERABLE, (*source.place, name), message)

    def _kind(self, source: Source, name: str) -> type[Kind]:
        if name in ("imagepicker", "imagemap") and source.flag(
            "multiSelect", default=name == "imagemap"
        ):
            return choices.Areas if name == "imagemap" else choices.MultiSelect
        if name == "text":
            return masked.text_kind(source)
        if name not in _KINDS:
            self._report_type(source, name)
        return _KINDS.get(name, Kind)

    def _report_type(self, source: Source, name: str) -> None:
        is_cell = source.type_name != name
        effect = "shows a text field instead" if is_cell else "won't show this question"
        message = (
            f'SurveyJS has no type "{name}", so Formgate\'s own page {effect}. '
            "Add the type to the library. If your own page adds it, the server leaves the answer "
            "to the browser."
        )
        for near in get_close_matches(name, [*_KINDS, "panel"], n=1, cutoff=0.7):
            message += f' Did you mean "{near}"?'
        place = (*source.place, "cellType" if is_cell else "type")
        self.findings.warn(FindingCode.LEFT_TO_BROWSER, place, message)

    def add_question(self, parent: Node, source: Source, kind: type[Kind]) -> Question:
        group = parent.group
        question = Question(group, source.place, source, source.name, parent)
        parent.children.append(question)
        self._read_conditions(question)
        if not question.name and kind is not simple.NoAnswer:
            message = "This question has no name, so its answer can't be stored."
            self.findings.error(FindingCode.UNANSWERABLE, source.place, message)
            kind = simple.NoAnswer
        if kind is simple.NoAnswer:
            question.slot, question.kind = Slot(group, source.place, "", ""), kind(question, self)
            group.questions.setdefault(question.name.lower(), question)
            return question

        self._name(question)
        *_, top = question.lineage()
        own = source.text("clearIfInvisible")
        question.clearing = (
            "none" if top is self.start_page else own if own in _CLEARING else self._clearing
        )
        question.template = top if top.owner else None
        question.has_comment = source.flag("showCommentArea", "hasComment")
        self._place(question, source.text("valueName") or question.name, kind)
        question.validators = read_validators(question, self.rules)
        self._read_default(question)
        self._read_setters(question)
        return question

    def add_beside(self, other: Question, name: str, kind: type[Kind]) -> None:
        """A value that SurveyJS stores next to a question's, and never clears."""
        self._place(Question(other.group, other.place, other.source, name, None), name, kind)

    def _place(self, question: Question, name: str, kind: type[Kind]) -> None:
        slot = question.slot = question.group.slot(name, question.place)
        slot.questions.append(question)
        question.kind = kind(question, self)
        if question.has_comment:
            slot.comment_key = slot.name + COMMENT_SUFFIX
            slot.comment_length = self.max_comment_length
            question.group.by_name.setdefault(slot.comment_key.lower(), (slot, slot.comment_key))

    def _name(self, question: Question) -> None:
        questions, key = question.group.questions, question.name.lower()
        first = questions.get(key)
        if first is None or isinstance(getattr(first, "kind", None), simple.NoAnswer):
            questions[key] = question
            return
        is_same = first.name == question.name
        if is_same and _share_rows(first, question):
            return
        effect = "they share one answer" if is_same else "expressions can't tell them apart"
        message = f'Another question is called "{first.name}", so {effect}.'
        self.findings.error(FindingCode.DUPLICATE, (*question.place, "name"), message)

    def add_template(self, kind: Rows, *prefixes: str) -> Node:
        question, slot = kind.question, kind.question.slot
        if slot.rows is None:
            slot.rows, slot.layout = Group(slot.group, slot), kind
        slot.rows.prefixes.update(prefixes)
        template = Node(slot.rows, question.place, Source({}), "", None, owner=question)
        template.needs.append(question)
        self.rules.later(lambda: _need_conditions(template))
        return template

    def add_choice_panel(
        self, question: Question, choice: Source, is_chosen: Callable[[Scope], bool]
    ) -> None:
        panel = Node(question.group, choice.place, Source({}), "", question)
        question.children.append(panel)
        panel.visible = Rule(panel.group, panel.place, is_chosen)
        panel.visible.needs.append(question.slot)
        _need_conditions(panel)
        self.add_elements(panel, choice.objects("elements"))

    def hide_unless(self, node: Node, condition: Callable[[Scope], bool]) -> None:
        """Adds to the node's own condition. What it reads must be among the node's needs."""
        own = node.visible
        if own is False:
            return

        def evaluate(scope: Scope) -> bool:
            verdict = scope.decides(own)
            if verdict is None:
                raise UndecidableError
            return verdict and condition(scope)

        def link() -> None:
            both.is_never_true = is_never(own)

        node.visible = both = Rule(node.group, node.place, evaluate)
        both.needs += [own] if isinstance(own, Rule) else []
        self.rules.later(link)

    def _read_conditions(self, node: Node) -> None:
        """A condition wins over the fixed property, unless it doesn't parse."""
        self.findings.spend(Limit.ELEMENTS, node.place)
        source, site, read = node.source, Site(node.group, node), self.rules.read
        enabled = read(source, "enableIf", site, then=lambda result: result is not False)
        node.enabled = enabled or not source.flag("readOnly")
        node.visible = read(source, "visibleIf", site) or source.flag("visible", default=True)
        node.required = read(source, "requiredIf", site) or source.flag("isRequired")
        self.rules.later(lambda: _need_conditions(node))

    def expression_or_constant(
        self, question: Question, name: str, expression_name: str
    ) -> tuple[Rule | None, Value]:
        """A property that can be computed. Older forms write the expression after an `=`."""
        source, site = question.source, Site(question.group, question)
        rule, constant = self.rules.read(source, expression_name, site), source.get(name)
        if type(constant) is str and constant.startswith("="):
            return rule or self.rules.compile(constant[1:], (*source.place, name), site), None
        return rule, constant

    def _read_default(self, question: Question) -> None:
        rule, constant = self.expression_or_constant(
            question, "defaultValue", "defaultValueExpression"
        )
        if rule is not None:
            question.slot.computed_from.append(rule)
            question.default = lambda scope: constant if (v := rule.evaluate(scope)) is None else v
        elif not is_blank(constant):
            question.default = lambda _: constant

    def _read_setters(self, question: Question) -> None:
        source, site, slot = question.source, Site(question.group, question), question.slot
        reset = self.rules.read(source, "resetValueIf", site)
        when = self.rules.read(source, "setValueIf", site, then=is_truthy, if_broken=False)
        value = self.rules.read(source, "setValueExpression", site)
        if reset:
            slot.setters.append(Setter(question.default or (lambda _: None), reset, (reset,)))
        if causes := tuple(filter(None, (when, value))):
            slot.setters.append(Setter(value or (lambda _: None), when, causes, value))
        slot.computed_from += filter(None, (reset, when, value))


def _share_rows(one: Node, other: Node) -> bool:
    """Whether they are in the rows of two questions that have one `valueName`."""
    (*_, top), (*_, other_top) = one.lineage(), other.lineage()
    return top.owner is not other_top.owner


def _need_conditions(node: Node) -> None:
    node.needs += [part for part in (node.parent, node.visible) if isinstance(part, Node | Rule)]
