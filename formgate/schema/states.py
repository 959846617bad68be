"""A submission's states. Import them from here: the first use of an enum fixes its name."""

import strawberry

from formgate.domain.rows import IntegrationState
from formgate.domain.submissions import Phase

__all__ = ["IntegrationState", "Phase"]

strawberry.enum(
    Phase,
    name="SubmissionPhase",
    description="`PENDING` is opened with no answer yet, and `ACTIVE` is partly answered.",
)
strawberry.enum(
    IntegrationState,
    description="Of a submission's stored flat row. `STALE` has been autosaved since, and "
    "`SKIPPED` is too large to keep a copy of. Exports and summaries are whole in any state.",
)
