"""Keeps a person's response theirs when their identifier is corrected."""

from datetime import datetime

from formgate.domain.audience.people import Audience, Participant
from formgate.domain.documents import Document
from formgate.domain.errors import ConflictError
from formgate.domain.history import Editor
from formgate.persistence.work import TenantWork
from formgate.services.audience.directory import submitter_for
from formgate.services.submissions.one_per_person import sole_id


async def move_responses(
    work: TenantWork,
    editor: Editor,
    audience: Audience,
    before: Participant,
    after: Participant,
    now: datetime,
) -> None:
    if before.is_test:
        return
    submitter, key = await submitter_for(work, audience, after), audience.key_property
    ids = await work.participants.response_ids(before)
    for submission in await work.submissions.by_id(ids, to_change=True):
        if key and key.variable_name in (frozen := submission.variables.value):
            submission.variables = Document.of(frozen | {key.variable_name: after.identifier})
        submission.reassign(editor, submitter, now)
        if await sole_id(work, submission) not in (None, submission.id):
            raise ConflictError(
                f"{before.identifier} and {after.identifier} each have a response. "
                "Delete one of the two first.",
                ["identifier"],
            )
        await work.submissions.save(submission)
