"""What an export says about responses that weren't completed."""

from collections.abc import Sequence

from formgate.domain.statuses import StatusCount


def unfinished_note(counts: Sequence[StatusCount], *, are_included: bool) -> str:
    total = sum(each.count for each in counts)
    who = "1 response that wasn't" if total == 1 else f"{total:,} responses that weren't"
    statuses = ", ".join(f"{each.status.label}: {each.count:,}" for each in counts)
    if are_included:
        return f"Includes {who} completed ({statuses}). Such answers may break the form's rules."
    return f"Leaves out {who} completed ({statuses})."
