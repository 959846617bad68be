"""How the label of a value changed from one version of a form to the next."""

from collections.abc import Container, Mapping

from formgate.surveyjs.columns import LabelHistory, PublishedLabel, Wording, in_locale


def label_history(labels: Mapping[int, Wording], version_count: int) -> LabelHistory:
    """Groups a value's labels, which are given by version number, oldest first."""
    groups: dict[frozenset[tuple[str, str]], list[int]] = {}
    for number, label in labels.items():
        groups.setdefault(frozenset(label.items()), []).append(number)
    if len(groups) == 1 and len(labels) == version_count:
        return ()
    return tuple(PublishedLabel(labels[numbers[0]], tuple(numbers)) for numbers in groups.values())


def labels_seen(newest: Wording, history: LabelHistory, locale: str | None) -> dict[int, str]:
    """The label by version number. A translation that was added later is no change of label."""
    seen: dict[int, str] = {}
    for label, versions in history:
        is_same = label["default"] == newest["default"]
        seen |= dict.fromkeys(
            versions, in_locale({**newest, **label} if is_same else label, locale)
        )
    return seen


def earlier_labels(
    newest: Wording, history: LabelHistory, locale: str | None, among: Container[int] | None = None
) -> dict[str, list[int]]:
    """The labels that differ from the newest, each with its versions `among` those given."""
    earlier: dict[str, list[int]] = {}
    for number, label in sorted(labels_seen(newest, history, locale).items()):
        if label != in_locale(newest, locale) and (among is None or number in among):
            earlier.setdefault(label, []).append(number)
    return earlier


def with_earlier_labels(
    newest: Wording, history: LabelHistory, locale: str | None, among: Container[int] | None = None
) -> str:
    """One text for a format that has one label for a value, such as `Pear (v1: Pare)`."""
    return in_locale(newest, locale) + in_brackets(earlier_labels(newest, history, locale, among))


def in_brackets(earlier: Mapping[str, list[int]]) -> str:
    """What follows the newest label to name these earlier ones. Empty if there are none."""
    named = "; ".join(f"{_spans(versions)}: {label}" for label, versions in earlier.items())
    return f" ({named})" if named else ""


def _spans(versions: list[int]) -> str:
    """Such as `v1-3, v5`."""
    starts = [number for number in versions if number - 1 not in versions]
    ends = [number for number in versions if number + 1 not in versions]
    spans = zip(starts, ends, strict=True)
    return ", ".join(f"v{start}" if start == end else f"v{start}-{end}" for start, end in spans)
