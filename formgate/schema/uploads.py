from datetime import datetime

import strawberry

from formgate.auth.callers import Credential
from formgate.auth.tokens import FileGrant
from formgate.domain import uploads
from formgate.domain.ids import NO_ID
from formgate.schema.context import Info


@strawberry.type(description="A file that was uploaded for a question.")
class Upload:
    id: strawberry.ID
    submission_id: strawberry.ID
    question: str = strawberry.field(description="The key of its answer.")
    name: str
    media_type: str = strawberry.field(description="As its sender or its name says.")
    size: int
    created_at: datetime
    content: str = strawberry.field(
        description="The address that answers hold. It needs a member's token, or the Hub."
    )
    download_url: str = strawberry.field(description="Signed, and good for 15 minutes.")

    @staticmethod
    def of(
        info: Info,
        tenant_id: int,
        upload: uploads.Upload,
        link_id: int | None = None,
        credential: Credential | None = None,
    ) -> "Upload":
        service, submission_id = info.context.services.uploads, upload.submission_id or NO_ID
        return Upload(
            id=strawberry.ID(str(upload.id)),
            submission_id=strawberry.ID(str(submission_id)),
            question=upload.question or "",
            name=upload.name,
            media_type=upload.media_type,
            size=upload.size,
            created_at=upload.created_at,
            content=service.url(upload),
            download_url=service.download_url(
                FileGrant(tenant_id, submission_id, upload.id, link_id, credential)
            ),
        )
