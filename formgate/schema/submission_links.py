from datetime import datetime

import strawberry

from formgate.domain import submission_links
from formgate.domain.submission_links import LinkGrant
from formgate.schema.context import Info
from formgate.schema.payloads import Payload

strawberry.enum(LinkGrant, description="Every link may `VIEW`. `EDIT` works after completion too.")


@strawberry.type(description="Lets someone without an account at one submission.")
class SubmissionLink:
    id: strawberry.ID
    grants: list[LinkGrant]
    note: str | None
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None
    is_orphaned: bool = strawberry.field(
        description="It doesn't work, because whoever made it has lost the access that it gives."
    )
    is_live: bool

    @staticmethod
    def of(info: Info, link: submission_links.SubmissionLink) -> "SubmissionLink":
        return SubmissionLink(
            id=strawberry.ID(str(link.id)),
            grants=link.grants,
            note=link.note,
            created_at=link.created_at,
            expires_at=link.expires_at,
            revoked_at=link.revoked_at,
            is_orphaned=link.is_orphaned,
            is_live=info.context.services.submission_links.is_live(link),
        )


@strawberry.type
class SubmissionLinkPayload(Payload):
    link: SubmissionLink | None = None
    url: str | None = strawberry.field(default=None, description="Shown only once.")
    token: str | None = strawberry.field(
        default=None, description="Shown only once. It works wherever a `resumeToken` does."
    )


@strawberry.input
class CreateSubmissionLinkInput:
    submission_id: strawberry.ID
    grants: list[LinkGrant] = strawberry.field(description="The caller must be allowed each.")
    minutes: int = strawberry.field(default=7 * 24 * 60, description="Up to 86,400: 60 days.")
    note: str | None = strawberry.field(default=None, description="Such as who it is for.")


@strawberry.input
class RevokeSubmissionLinkInput:
    id: strawberry.ID
