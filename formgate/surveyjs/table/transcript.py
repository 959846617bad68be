"""One response as lines for a person to read, with the form's own titles and labels."""

from collections.abc import Mapping
from typing import Any

from formgate.surveyjs.table.layout import Layout
from formgate.surveyjs.table.piping import ListLabel, Piping
from formgate.surveyjs.table.questions import QuestionKind
from formgate.surveyjs.table.shapes import FILE_NAMES, FILE_TYPES, UNLISTED, Description, Path

# For mail, where it stands beside a link to the whole response.
_MAX_LINES = 200
_MAX_LINE_LENGTH = 2_000
_LISTS = (QuestionKind.CHOICES, QuestionKind.RANKING)


def transcript(
    layout: Layout,
    answers: Any,
    variables: Mapping[str, Any] | None = None,
    list_label: ListLabel = lambda _key, _value: None,
    *,
    is_whole: bool = False,
) -> str:
    """`variables` are what its titles may name besides the answers."""
    piping = Piping(layout, answers, variables or {}, list_label)
    flat = layout.flatten_as_stored(answers)
    cells = {
        path: cell
        for path, cell in (*zip(layout.paths, flat.cells, strict=True), *flat.extras)
        if cell not in (None, "")
    }
    places: dict[str | int, int] = {}
    for path in (*layout.paths, *cells):
        places.setdefault(path[0], len(places))
    # For each answer its title, and its parts with their ranks.
    lines: dict[Path, tuple[str, list[tuple[int, str]]]] = {}
    for path in sorted(cells, key=lambda path: places[path[0]]):
        found = layout.describe(path)
        if found is None or _has_other_columns(path, found, cells):
            continue
        around = layout.enclosures(path, answers)
        titles = [
            piping.text(title, [each for each in around if each.titles_outside <= place])
            for place, title in enumerate(found.titles)
        ]
        cell, question = cells[path], found.question
        if found.pick is not None:
            if cell:
                _, picks = lines.setdefault(path[:-2], (" - ".join(titles[:-1]), []))
                picks.append((cell, titles[-1]))
        elif question and path[-1] == UNLISTED and question.kind in _LISTS and type(cell) is list:
            # A ranking's cell has its whole answer. Other picks follow the listed ones.
            _, picks = lines.setdefault(path[:-1], (" - ".join(titles[:-1]), []))
            if question.kind is QuestionKind.RANKING:
                picks.clear()
            picks.append((1, piping.answer(cell, question, around)))
        else:
            title = " - ".join(titles[:-1] if path[-1] == FILE_NAMES else titles)
            words = piping.answer(cell, question if found.is_answer else None, around)
            lines[path] = title, [(0, words)]
    written = [
        f"{title}: {', '.join(text for _, text in sorted(parts, key=lambda p: p[0]))}"
        for title, parts in lines.values()
    ]
    written = written if is_whole else list(map(_shortened, written[:_MAX_LINES]))
    more = len(lines) - len(written)
    return "\n".join([*written, *([f"… and {more:,} more"] if more else [])])


def _has_other_columns(path: Path, found: Description, cells: dict[Path, Any]) -> bool:
    """A file is told by its name, and a matrix by its cells."""
    is_group = found.is_answer and found.question and found.question.kind is QuestionKind.GROUP
    return bool(is_group) or path[-1] == FILE_TYPES or (*path, FILE_NAMES) in cells


def _shortened(line: str) -> str:
    return line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]}…"
