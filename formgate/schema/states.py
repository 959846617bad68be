"""A submission's states. Import them from here: the first use of an enum fixes its name."""

import strawberry

from formgate.domain.rows import IntegrationState
from formgate.domain.statuses import Phase, ReviewStatus

__all__ = ["IntegrationState", "Phase", "ReviewStatus"]

strawberry.enum(
    Phase,
    name="SubmissionPhase",
    description="`PENDING` awaits the respondent's first answer, and `ACTIVE` is partly answered. "
    "`LAPSED` was left, and can be resumed. `COMPLETED` and `CLOSED` are final.",
)
strawberry.enum(ReviewStatus, description="What staff make of a submission. Any move is allowed.")
strawberry.enum(
    IntegrationState,
    description="Of a submission's stored flat row. `STALE` has been autosaved since, and "
    "`SKIPPED` is too large to keep a copy of. Exports and summaries are whole in any state.",
)
