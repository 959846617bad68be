"""Forms' audiences, their imports and their campaigns."""

import sqlalchemy as sa

from formgate.domain.audience.campaigns import CampaignMail, CampaignStatus, Delivery
from formgate.domain.audience.imports import ImportOptions, ImportReport, ImportStatus
from formgate.domain.audience.people import MatchKey, ParticipantState
from formgate.domain.audience.properties import PropertyType
from formgate.persistence.tables.parts import (
    belongs_to,
    column,
    index_where,
    instant,
    metadata,
    tenant_id,
    tenant_key,
)
from formgate.persistence.types import Json, Record, SortKey, Texts, Words, names_of

# Only of the tenants that have changed theirs.
audience_settings = sa.Table(
    "audience_settings", metadata, tenant_id(), column("match_key", names_of(MatchKey))
)

audience_properties = sa.Table(
    "audience_properties",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("variable_name", sa.Unicode(64)),
    column("type", names_of(PropertyType)),
    column("label", sa.Unicode(100)),
    column("allows_other", sa.Boolean),
    column("is_shared", sa.Boolean, server_default=sa.false()),
    column("filled_real", sa.Integer),
    column("filled_test", sa.Integer),
    instant("created_at"),
    instant("deleted_at", nullable=True),
    column("choices", Texts),
    belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "form_id"),
    index_where("deleted_at IS NOT NULL", "deleted_at"),
)

participants = sa.Table(
    "participants",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("identifier", sa.Unicode(254)),
    column("is_test", sa.Boolean),
    column("person_key", sa.String(32)),
    column("address_key", sa.String(32), nullable=True),
    column("link_salt", sa.String(32)),
    column("link_generation", sa.Integer),
    column("ended_as", names_of(ParticipantState), nullable=True),
    instant("created_at"),
    instant("link_issued_at", nullable=True),
    column("sort_name", SortKey),
    column("search_text", Words),
    column("stored", Json),
    belongs_to("forms", "form_id"),
    sa.UniqueConstraint("tenant_id", "form_id", "identifier"),
    sa.Index(None, "tenant_id", "form_id", "person_key"),
    sa.Index(None, "tenant_id", "form_id", "is_test", "id"),
    sa.Index(None, "tenant_id", "form_id", "sort_name", "id"),
)

opt_outs = sa.Table(
    "opt_outs",
    metadata,
    tenant_id(),
    column("address_key", sa.String(32), primary_key=True),
    # Staff can't undo one that the person made.
    column("is_own", sa.Boolean),
    instant("created_at"),
)

participant_imports = sa.Table(
    "participant_imports",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    # None of these three is a foreign key: uploads and jobs are swept in their own time.
    column("upload_id", sa.BigInteger),
    column("check_job_id", sa.BigInteger),
    column("write_job_id", sa.BigInteger, nullable=True),
    column("file_name", sa.Unicode(255)),
    column("match_key", names_of(MatchKey)),
    column("ending", names_of(ImportStatus), nullable=True),
    instant("created_at"),
    instant("sweep_at"),
    column("options", Record(ImportOptions)),
    column("report", Record(ImportReport)),
    belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "form_id"),
    sa.Index(None, "sweep_at"),
)

campaigns = sa.Table(
    "campaigns",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("name", sa.Unicode(100)),
    column("skips_invited", sa.Boolean),
    column("status", names_of(CampaignStatus)),
    column("revision", sa.Integer),
    instant("created_at"),
    instant("sends_at", nullable=True),
    instant("started_at", nullable=True),
    instant("due_at", nullable=True),
    column("pause_reason", Words, nullable=True),
    column("mails", Record(tuple[CampaignMail, ...])),
    belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "form_id"),
    index_where("due_at IS NOT NULL", "due_at"),
)

campaign_recipients = sa.Table(
    "campaign_recipients",
    metadata,
    column("tenant_id", sa.BigInteger, primary_key=True),
    column("campaign_id", sa.BigInteger, primary_key=True),
    column("participant_id", sa.BigInteger, primary_key=True),
    column("delivery", names_of(Delivery)),
    column("sent_count", sa.Integer),
    column("job_id", sa.BigInteger, nullable=True),
    instant("waiting_since"),
    instant("invited_at", nullable=True),
    instant("last_sent_at", nullable=True),
    column("reason", Words, nullable=True),
    belongs_to("campaigns", "campaign_id"),
    belongs_to("participants", "participant_id"),
    sa.Index(None, "tenant_id", "participant_id"),
    sa.Index(
        "ix_campaign_recipients_next",
        *("tenant_id", "campaign_id", "delivery", "sent_count", "waiting_since"),
    ),
)
