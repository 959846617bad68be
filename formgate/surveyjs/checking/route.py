"""Finds the respondent's way through the form, which a trigger or the timer can cut short."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from formgate.surveyjs.checking.builder import Builder
from formgate.surveyjs.checking.model import Node, Question, Rule, Slot, sources_of
from formgate.surveyjs.checking.passed_over import is_entered, questions_in
from formgate.surveyjs.checking.problems import Problem
from formgate.surveyjs.checking.scope import UNKNOWN, Scope
from formgate.surveyjs.checking.triggers import Jump
from formgate.surveyjs.checking.validation import find_faults

# A browser's timer and the server's clock may be this many seconds apart.
_TIMER_SLACK = 5


@dataclass(frozen=True, slots=True)
class Journey:
    # The fewest faults that a respondent with these answers could have got away with.
    faults: list[Problem]
    # The questions that the final route certainly doesn't lead past.
    passed_over: set[Question]
    # Those that may never have been on screen, the ones above included.
    avoidable: set[Question]


class _Way(NamedTuple):
    """How a respondent can leave a step: with these faults, for that step."""

    faults: list[Problem]
    target: int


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
        self._time_limit = form.number("timeLimit", "maxTimeToFinish")
        self._validates_at_end = form.text("checkErrorsMode") == "onComplete"
        self._splits_steps = mode == "inputPerPage"
        self._can_go_back = form.flag("showPrevButton", default=True)
        # These lead to any page without running a trigger.
        self._has_page_links = form.flag("showTOC") or (
            form.flag("showProgressBar")
            and form.text("showProgressBar") != "off"
            and form.text("progressBarType") in ("", "pages", "buttons")
        )
        if mode == "singlePage" or form.flag("isSinglePage"):
            jumps, self._time_limit = [], 0
        self._jumps = jumps
        self._step_of = {step: index for index, step in enumerate(self._steps)}

    def journey(self, scope: Scope) -> Journey:
        faults = find_faults(self._start, scope) if self._start else []
        by_step = [find_faults(step, scope) for step in self._steps]
        jumps = [jump for jump in self._jumps if jump.condition.holds(scope) is not False]
        can_time_out = self._can_time_out(scope)
        if not (scope.run.has_shortcuts and (jumps or can_time_out)):
            return Journey(faults + [fault for each in by_step for fault in each], set(), set())

        end = len(by_step)
        shortcuts: list[list[_Way]] = [[] for _ in by_step]
        skippable: set[int] = set()
        for jump in jumps:
            for origin, target, inputs in self._ways_by(jump, scope):
                # A skip leaves at once, so the rest of its page may be unanswered.
                kept = [
                    f
                    for f in by_step[origin]
                    if target == end or f.keys[0] in inputs or not f.is_missing
                ]
                if jump.target is not None and self._validates_at_end:
                    # Complete validates every page, the skipped ones too.
                    kept = [fault for each in by_step[origin:target] for fault in each]
                shortcuts[origin].append(_Way(kept, target))
                skippable.update(range(origin, target) if jump.target else ())
        origins = {index for index, ways in enumerate(shortcuts) if ways}
        for origin, way in self._timeouts(by_step, scope) if can_time_out else ():
            shortcuts[origin].append(way)

        visited = _best_route(by_step, shortcuts)
        passed = set(range(self._certain_end(jumps, skippable, scope), end))
        if not self._validates_at_end:
            # Next would have refused to leave these, so a trigger led past them.
            causes = self._steps_with([s for j in jumps for s in sources_of(j.condition)], scope)
            passed |= {
                index
                for index in _jumped_over(shortcuts, origins) - visited.keys() - origins - causes
                if by_step[index] and not can_time_out
            }
        avoidable = _jumped_over(shortcuts, set(range(end)))
        return Journey(
            faults + [fault for each in visited.values() for fault in each],
            questions_in(self._steps[index] for index in passed),
            questions_in(self._steps[index] for index in avoidable),
        )

    def _can_time_out(self, scope: Scope) -> bool:
        elapsed = scope.run.elapsed
        return self._time_limit > 0 and (
            elapsed is None or elapsed + _TIMER_SLACK >= self._time_limit
        )

    def _timeouts(self, by_step: list[list[Problem]], scope: Scope) -> Iterator[tuple[int, _Way]]:
        """The furthest steps that a respondent can have reached when time ran out.

        What is missing from there on is excused, but never what was entered.
        """
        steps, end = self._steps, len(self._steps)
        shown = [index for index, step in enumerate(steps) if _is_on_screen(step, scope)]
        if not shown:
            return
        entered = [[f for f in faults if not f.is_missing] for faults in by_step]
        if self._validates_at_end:
            # Next validates nothing, and Complete only on the last step.
            origin, is_excused = shown[0], len(shown) > 1
        else:
            origin = next((i for i in reversed(shown) if _has_entries(steps[i], scope)), shown[0])
            # Time may have run out after they went back from it, which validates nothing.
            is_excused = self._can_go_back and origin != shown[0]
        for index in [i for i in shown if i >= origin][:2]:
            step = steps[index]
            is_one_input = isinstance(step, Question) and not step.kind.has_many_inputs
            is_split = self._splits_steps and not is_one_input
            is_unvalidated = is_split or is_excused or (index > origin and self._can_go_back)
            here = entered[index] if is_unvalidated else by_step[index]
            yield index, _Way(here + [f for each in entered[index + 1 :] for f in each], end)

    def _certain_end(self, jumps: list[Jump], skippable: set[int], scope: Scope) -> int:
        """The step after the first on which Next is sure to complete the form."""
        end = len(self._steps)
        for jump in () if self._has_page_links else jumps:
            if jump.target is not None:
                continue
            first = self._first_sure_step(jump.condition, scope)
            for index in sorted(self._steps_that_try(jump.condition, scope) - skippable):
                if first <= index < end and any(
                    map(scope.shows, questions_in([self._steps[index]]))
                ):
                    end = index + 1
        return end

    def _first_sure_step(self, condition: Rule, scope: Scope) -> float:
        """From which step on it holds, whatever the later steps held at that time."""
        inputs = (part for part in condition.needs if isinstance(part, Slot))
        sure_from = {slot: self._last_to_change(slot, scope) for slot in inputs}
        first = math.inf
        for index in sorted({0, *sure_from.values()}, reverse=True):
            scope.run.budget.check()
            unsure = [slot for slot, step in sure_from.items() if step > index]
            keys = (key for slot in unsure for key in (slot.key, slot.comment_key) if key)
            values = scope.values | dict.fromkeys(keys, UNKNOWN)
            if not condition.holds(replace(scope, values=values, shown={})):
                break
            first = index
        return first

    def _last_to_change(self, slot: Slot, scope: Scope) -> float:
        """The last step with an answer that this value rests on. Infinite if that is unknown."""
        scope.run.budget.check()
        sources = [source for source in sources_of(slot) if source.group is scope.group]
        for source in sources:
            # A browser still reads a withdrawn answer, which it doesn't send.
            is_withdrawn = not source.is_locked and any(map(scope.clears, source.questions))
            if is_withdrawn or source in scope.run.doubts:
                return math.inf
        entered = [source for source in sources if is_entered(source, scope)]
        return max(self._steps_with(entered, scope), default=0)

    def _steps_that_try(self, condition: Rule, scope: Scope) -> set[int]:
        """Next tries the triggers that read this step, and those that read no question."""
        inputs = [part for part in condition.needs if isinstance(part, Slot)]
        if not inputs or any(slot.is_variable for slot in inputs):
            return set(range(len(self._steps)))
        return self._steps_with(inputs, scope)

    def _ways_by(self, jump: Jump, scope: Scope) -> Iterator[tuple[int, int, set[str]]]:
        """From which step to which, and the answers that set the trigger off."""
        scope.run.budget.check()
        inputs = [part for part in jump.condition.needs if isinstance(part, Slot)]
        answered = [slot for slot in sources_of(jump.condition) if slot.key in scope.values]
        # Its inputs may be computed on another page than the one where the respondent moved them.
        origins = set(sorted(self._steps_with(answered, scope, editable=True))[-1:])
        if jump.target is None:
            target = len(self._steps)
            origins |= self._steps_that_try(jump.condition, scope)
        else:
            is_shown = scope.decides(jump.target.visible) is not False
            target = max(self._steps_around(jump.target), default=0) if is_shown else 0
            origins |= self._steps_with([s for s in inputs if s.key in scope.values], scope)
        if jump.condition.outside_names and jump.condition.holds(scope) is None:
            # A host page can set its variable at any time.
            origins |= set(range(target))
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


def _best_route(
    by_step: list[list[Problem]], shortcuts: list[list[_Way]]
) -> dict[int, list[Problem]]:
    """The steps of the route with the fewest faults, each with those that count there."""
    end = len(by_step)
    fewest = [0] * (end + 1)
    best = {}
    for index in reversed(range(end)):
        ways = [_Way(by_step[index], index + 1), *shortcuts[index]]
        best[index] = min(ways, key=lambda way: len(way.faults) + fewest[way.target])
        fewest[index] = len(best[index].faults) + fewest[best[index].target]
    visited, index = {}, 0
    while index < end:
        visited[index] = best[index].faults
        index = best[index].target
    return visited


def _jumped_over(shortcuts: list[list[_Way]], origins: set[int]) -> set[int]:
    steps, furthest = set(), 0
    for index, ways in enumerate(shortcuts):
        if index < furthest:
            steps.add(index)
        if index in origins:
            furthest = max(furthest, 0, *(way.target for way in ways))
    return steps


def _is_on_screen(step: Node, scope: Scope) -> bool:
    return any(scope.shows(question) is not False for question in questions_in([step]))


def _has_entries(step: Node, scope: Scope) -> bool:
    """Whether the respondent must have been here: an answer that is asked elsewhere too isn't."""
    slots = (question.slot for question in questions_in([step]) if question.slot.name)
    return any(is_entered(s, scope) for s in slots if len(s.questions) == 1 and not s.is_trusted)
