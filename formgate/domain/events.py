from dataclasses import dataclass
from datetime import datetime

from formgate.domain.documents import Document


@dataclass(frozen=True, slots=True)
class Notice:
    """Tells whoever listens to a topic right now that its subject changed. Never replayed."""

    topic: str
    subject_id: int


@dataclass(frozen=True, slots=True)
class Relayed:
    """An event on its way out of the outbox."""

    tenant_id: int
    name: str
    notice: Notice


@dataclass(frozen=True, slots=True)
class Event:
    """A fact, written to the outbox in the transaction that made it true."""

    name: str
    notice: Notice
    occurred_at: datetime
    # The subject as of the event, whatever happens to it later. Ids are strings.
    data: Document
