"""Finds the best way through the form: pages that a trigger or the timer cuts aren't validated."""

from collections.abc import Iterator

from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.model import Node, Part, Question, Rule, Slot
from formgate.surveyjs.checking.problems import Problem
from formgate.surveyjs.checking.scope import Scope
from formgate.surveyjs.checking.triggers import Jump
from formgate.surveyjs.checking.validation import find_faults


class Route:
    def __init__(self, builder: Builder, jumps: list[Jump]) -> None:
        form, self._start = builder.form, builder.start_page
        pages = [page for page in builder.pages if page is not self._start]
        mode = form.text("questionsOnPageMode")
        is_one_by_one = mode in ("questionPerPage", "inputPerPage")
        # What the respondent sees at one time, and leaves with Next.
        self._steps = (
            [child for page in pages for child in page.children] if is_one_by_one else pages
        )
        # A page's limit only presses Next, which validates as ever. The form's presses Complete.
        self._is_timed = form.number("timeLimit", "maxTimeToFinish") > 0
        self._validates_at_end = form.text("checkErrorsMode") == "onComplete"
        self._splits_steps = mode == "inputPerPage"
        if mode == "singlePage" or form.flag("isSinglePage"):
            jumps, self._is_timed = [], False
        elif self._validates_at_end:
            # Complete validates every page, the skipped ones too.
            jumps = [jump for jump in jumps if jump.target is None]
        self._jumps = jumps
        self._step_of = {step: index for index, step in enumerate(self._steps)}

    def faults(self, scope: Scope) -> list[Problem]:
        """The fewest faults that a respondent with these answers could have got away with."""
        at_start = find_faults(self._start, scope) if self._start else []
        by_step = [find_faults(step, scope) for step in self._steps]
        if not (self._jumps or self._is_timed) or not any(by_step):
            return at_start + [fault for faults in by_step for fault in faults]

        end = len(by_step)
        ways = [[(faults, index + 1)] for index, faults in enumerate(by_step)]
        for jump in self._jumps:
            for origin, target, inputs in self._ways_by(jump, scope):
                # A skip leaves at once, if only the answer that set it off is valid.
                faults = [f for f in by_step[origin] if target == end or f.keys[0] in inputs]
                ways[origin].append((faults, target))
        for origin, is_validated in self._timeouts(scope):
            ways[origin].append((by_step[origin] if is_validated else [], end))
        fewest = [0] * (end + 1)
        best = {}
        for index in reversed(range(end)):
            best[index] = min(ways[index], key=lambda way: len(way[0]) + fewest[way[1]])
            fewest[index] = len(best[index][0]) + fewest[best[index][1]]
        index = 0
        while index < end:
            faults, index = best[index]
            at_start += faults
        return at_start

    def _timeouts(self, scope: Scope) -> Iterator[tuple[int, bool]]:
        """The steps at which time can run out, and whether the step is then validated."""
        steps = self._steps if self._is_timed else []
        shown = [index for index, step in enumerate(steps) if _is_on_screen(step, scope)]
        for index in shown:
            step = steps[index]
            is_one_input = isinstance(step, Question) and not step.kind.has_many_inputs
            is_split = self._splits_steps and not is_one_input
            # Validating at the end happens only if Complete is pressed on the last step.
            yield index, not (is_split or (self._validates_at_end and index != shown[-1]))

    def _ways_by(self, jump: Jump, scope: Scope) -> Iterator[tuple[int, int, set[str]]]:
        """From which step to which, and the answers that set the trigger off."""
        if jump.condition.holds(scope) is False:
            return
        scope.run.budget.check()
        inputs = [part for part in jump.condition.needs if isinstance(part, Slot)]
        answered = [slot for slot in _sources(jump.condition) if slot.key in scope.values]
        # Its inputs may be computed on another page than the one where the respondent moved them.
        origins = set(sorted(self._steps_with(answered, scope, editable=True))[-1:])
        if jump.target is None:
            target = len(self._steps)
            # Next tries the triggers that read this page, and those that read no question.
            is_general = not inputs or any(slot.is_variable for slot in inputs)
            origins |= set(range(target)) if is_general else self._steps_with(inputs, scope)
        else:
            is_shown = scope.decides(jump.target.visible) is not False
            target = max(self._steps_around(jump.target), default=0) if is_shown else 0
            origins |= self._steps_with([s for s in inputs if s.key in scope.values], scope)
        names = {slot.name for slot in inputs}
        for origin in origins:
            if origin < target and scope.shows(self._steps[origin]) is not False:
                yield origin, target, names

    def _steps_around(self, node: Node) -> set[int]:
        return {self._step_of[around] for around in node.lineage() if around in self._step_of}

    def _steps_with(self, slots: list[Slot], scope: Scope, *, editable: bool = False) -> set[int]:
        return {
            step
            for slot in slots
            if not (editable and (slot.is_locked or slot in scope.dropped))
            for question in slot.questions
            for step in self._steps_around(question)
        }


def _is_on_screen(step: Node, scope: Scope) -> bool:
    questions = [step] if isinstance(step, Question) else step.questions()
    return any(scope.shows(question) is not False for question in questions)


def _sources(rule: Rule) -> Iterator[Slot]:
    """The slots that a rule reads, and those that they are computed from."""
    seen: set[Part] = set()
    waiting = list(rule.needs)
    while waiting:
        part = waiting.pop()
        if part not in seen:
            seen.add(part)
            waiting += part.computed_from if isinstance(part, Slot) else part.needs
            if isinstance(part, Slot):
                yield part
