"""One response as lines for a person to read, with the form's own titles and labels."""

from typing import Any

from formgate.domain.documents import leaves
from formgate.domain.uploads import upload_at
from formgate.surveyjs.columns import title_in
from formgate.surveyjs.definitions import item_text
from formgate.surveyjs.table.layout import Layout
from formgate.surveyjs.table.questions import QuestionKind, choice_key
from formgate.surveyjs.table.shapes import FILE_NAMES, FILE_TYPES, Description, Path

# For mail, where it stands beside a link to the whole response.
_MAX_LINES = 200
_MAX_LINE_LENGTH = 2_000


def transcript(layout: Layout, answers: Any, *, is_whole: bool = False) -> str:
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
        if found.pick is None:
            titles = found.titles[:-1] if path[-1] == FILE_NAMES else found.titles
            lines[path] = title_in(titles, None), [(0, _text(cells[path], found))]
        elif cells[path]:
            _, picks = lines.setdefault(path[:-2], (title_in(found.titles[:-1], None), []))
            picks.append((cells[path], title_in(found.titles[-1:], None)))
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


def _text(cell: Any, found: Description) -> str:
    choices = found.question.choices if found.question and found.is_answer else {}

    def word(value: Any) -> str:
        if choice := choices.get(choice_key(value)):
            return choice.label["default"]
        text = item_text(value)
        is_file = (text.startswith("data:") and ";base64," in text) or upload_at(text)
        return "(a file)" if is_file else text

    return ", ".join(word(value) for value in leaves(cell) if value is not None)


def _shortened(line: str) -> str:
    return line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]}…"
