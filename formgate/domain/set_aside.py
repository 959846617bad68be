"""Finds the answers that were sent, and that checking dropped or changed."""

from typing import Any

from formgate.domain.documents import EMPTY, Document, leaves

# Each edit can add to them. Past this length the earlier ones are left to the history.
_MAX_MERGED_LENGTH = 1_000_000


def set_aside(sent: Document, *stored: Document) -> Document:
    """The sent answers that none of the stored ones holds whole, each as it was sent."""
    lost = sent.value
    for answers in stored:
        kept = answers.value
        lost = {key: value for key, value in lost.items() if not _holds(kept.get(key), value)}
    return Document.of(lost) if lost else EMPTY


def merged_set_aside(earlier: Document, later: Document, answers: Document) -> Document:
    """What is set aside after an edit. An answer that is stored by now no longer is."""
    merged = Document.of(set_aside(earlier, answers).value | later.value)
    return merged if len(merged.text) <= _MAX_MERGED_LENGTH else later


def _holds(stored: Any, sent: Any) -> bool:
    """Whether nothing of the sent value is lost. The stored one may have more, such as a total."""
    if sent is stored:
        return True
    if type(sent) is dict and type(stored) is dict:
        return all(_holds(stored.get(key), value) for key, value in sent.items())
    if type(sent) is list and type(stored) is list:
        return all(map(_holds, stored, sent)) and _is_blank(sent[len(stored) :])
    # Python takes true for 1.
    is_equal = sent == stored and (type(sent) is bool) == (type(stored) is bool)
    return is_equal or _is_blank(sent)


def _is_blank(value: Any) -> bool:
    return all(leaf is None or leaf == "" for leaf in leaves(value))
