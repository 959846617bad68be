"""The tables as they are today. A test checks that the migrations build exactly these.

A tenant's row has the tenant id in its primary key and in every foreign key, so the database
itself refuses a reference to another tenant's row.
"""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from formgate.domain.forms import AnswerChecking
from formgate.domain.jobs import JobKind, JobStatus
from formgate.domain.mail import MailKind
from formgate.domain.notifications import MailFrequency
from formgate.domain.rows import IntegrationState
from formgate.domain.submissions import Phase
from formgate.domain.users import Role
from formgate.persistence.types import (
    Json,
    Problems,
    QueryableJson,
    SortKey,
    Texts,
    Timestamp,
    Words,
    names_of,
)

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _column(name: str, kind: Any, *, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=nullable, **options)


def _time(name: str, *, nullable: bool = False) -> sa.Column[datetime]:
    return _column(name, Timestamp, nullable=nullable)


def _tenant_key() -> list[sa.Column[int]]:
    return [
        sa.Column("tenant_id", sa.BigInteger, sa.ForeignKey("tenants.id"), primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    ]


def _belongs_to(table: str, column: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["tenant_id", column], [f"{table}.tenant_id", f"{table}.id"])


def _index_where(condition: str, *columns: str) -> sa.Index:
    where = sa.text(condition)
    return sa.Index(None, *columns, postgresql_where=where, sqlite_where=where, mssql_where=where)


installation = sa.Table(
    "installation",
    metadata,
    _column("name", sa.String(50), primary_key=True),
    _column("value", sa.String(200)),
)

leases = sa.Table(
    "leases",
    metadata,
    _column("name", sa.String(50), primary_key=True),
    _column("holder", sa.String(50)),
    _time("expires_at"),
)

# Stands in for NOTIFY where the database has none.
notices = sa.Table(
    "notices",
    metadata,
    _column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    _column("topic", sa.String(100)),
    _column("subject_id", sa.BigInteger),
    _time("sent_at"),
    # Listeners remember the last id they saw, so an id must never be used twice.
    sqlite_autoincrement=True,
)

tenants = sa.Table(
    "tenants",
    metadata,
    _column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    _column("code", sa.String(8), unique=True),
    _column("name", sa.Unicode(100)),
    _time("created_at"),
)

users = sa.Table(
    "users",
    metadata,
    *_tenant_key(),
    _column("email", sa.Unicode(254), unique=True),
    _column("name", sa.Unicode(100)),
    _column("password_hash", sa.String(200)),
    _column("role", names_of(Role)),
    _column("is_platform_admin", sa.Boolean),
    _time("created_at"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    *_tenant_key(),
    _column("user_id", sa.BigInteger),
    _column("refresh_token_hash", sa.String(64), unique=True),
    _time("created_at"),
    _time("expires_at"),
    _belongs_to("users", "user_id"),
    sa.Index(None, "tenant_id", "user_id"),
)

forms = sa.Table(
    "forms",
    metadata,
    *_tenant_key(),
    _column("code", sa.String(12), unique=True),
    _column("name", sa.Unicode(100)),
    _column("description", sa.Unicode(500), nullable=True),
    _column("sort_name", SortKey),
    _column("search_text", Words),
    _column("is_public", sa.Boolean),
    _column("is_enabled", sa.Boolean),
    _column("answer_checking", names_of(AnswerChecking)),
    _column("revision", sa.Integer),
    _column("draft_digest", sa.String(64)),
    _column("published_digest", sa.String(64), nullable=True),
    # Not a foreign key, which would make a cycle. Versions are never removed.
    _column("active_version_id", sa.BigInteger, nullable=True),
    _time("created_at"),
    _time("modified_at"),
    _time("deleted_at", nullable=True),
    # Last, because SQLite reads through a large value to reach the columns after it.
    _column("draft", Json),
)

form_versions = sa.Table(
    "form_versions",
    metadata,
    *_tenant_key(),
    _column("form_id", sa.BigInteger),
    _column("number", sa.Integer),
    _time("published_at"),
    _column("definition", Json),
    _belongs_to("forms", "form_id"),
    sa.UniqueConstraint("tenant_id", "form_id", "number"),
    sa.UniqueConstraint("tenant_id", "form_id", "id"),
)

submissions = sa.Table(
    "submissions",
    metadata,
    *_tenant_key(),
    _column("form_id", sa.BigInteger),
    _column("version_id", sa.BigInteger),
    _column("phase", names_of(Phase)),
    _column("collection_status", sa.String(50)),
    _column("revision", sa.Integer),
    _column("is_test", sa.Boolean),
    _column("current_page", Words, nullable=True),
    _column("sequence", sa.Integer, nullable=True),
    _column("token_salt", sa.String(32)),
    _column("token_generation", sa.Integer),
    _time("created_at"),
    _time("modified_at"),
    _time("started_at", nullable=True),
    _time("completed_at", nullable=True),
    _column("sent_digest", sa.String(64)),
    _column("answers_size", sa.Integer),
    _column("problems", Problems, nullable=True),
    _column("variables", Json),
    _column("facts", QueryableJson),
    _column("search_text", Words),
    _column("answers", Json),
    sa.ForeignKeyConstraint(
        ["tenant_id", "form_id", "version_id"],
        ["form_versions.tenant_id", "form_versions.form_id", "form_versions.id"],
    ),
    sa.Index(None, "tenant_id", "form_id", "created_at", "id"),
    sa.Index(None, "tenant_id", "form_id", "version_id", "phase", "is_test"),
)

receipts = sa.Table(
    "receipts",
    metadata,
    _column("tenant_id", sa.BigInteger, primary_key=True),
    _column("form_id", sa.BigInteger, primary_key=True),
    _column("key_hash", sa.String(64), primary_key=True),
    _column("submission_id", sa.BigInteger),
    _column("input_digest", sa.String(64)),
    _column("phase", names_of(Phase)),
    _column("current_page", Words, nullable=True),
    _column("sequence", sa.Integer, nullable=True),
    _time("created_at"),
    _column("objections", Problems, nullable=True),
    _belongs_to("submissions", "submission_id"),
    sa.Index(None, "tenant_id", "submission_id"),
)

outbox = sa.Table(
    "outbox",
    metadata,
    *_tenant_key(),
    _column("name", sa.String(100)),
    _column("form_id", sa.BigInteger, nullable=True),
    _column("topic", sa.String(100)),
    _column("subject_id", sa.BigInteger),
    _time("occurred_at"),
    _time("relayed_at", nullable=True),
    _column("data", Json),
    sa.Index(None, "relayed_at", "id"),
    sa.Index(None, "tenant_id", "occurred_at", "id"),
)

jobs = sa.Table(
    "jobs",
    metadata,
    *_tenant_key(),
    _column("kind", names_of(JobKind)),
    _column("lane", sa.String(60)),
    _column("dedup_key", sa.String(100)),
    _column("is_test", sa.Boolean),
    _column("form_id", sa.BigInteger, nullable=True),
    _column("event_id", sa.BigInteger, nullable=True),
    _column("status", names_of(JobStatus)),
    _column("progress", sa.Double),
    _column("attempt_count", sa.Integer),
    _column("failure_count", sa.Integer),
    _time("created_at"),
    _time("expires_at", nullable=True),
    _time("due_at", nullable=True),
    _time("lane_paused_until", nullable=True),
    _column("title", Words),
    _column("search_text", Words),
    _column("error", Words, nullable=True),
    _column("file", Json, nullable=True),
    _column("payload", Json),
    _belongs_to("forms", "form_id"),
    _belongs_to("outbox", "event_id"),
    sa.UniqueConstraint("tenant_id", "dedup_key"),
    sa.Index(None, "tenant_id", "form_id"),
    sa.Index(None, "tenant_id", "event_id"),
    sa.Index(None, "tenant_id", "created_at", "id"),
    _index_where("due_at IS NOT NULL", "lane", "due_at", "id"),
    sa.Index(None, "lane", "created_at", "id"),
    sa.Index(None, "lane_paused_until"),
    sa.Index(None, "expires_at"),
)

job_attempts = sa.Table(
    "job_attempts",
    metadata,
    _column("tenant_id", sa.BigInteger, primary_key=True),
    _column("job_id", sa.BigInteger, primary_key=True),
    _column("number", sa.Integer, primary_key=True),
    _time("started_at"),
    _column("duration_ms", sa.Integer, nullable=True),
    _column("reply_code", sa.Integer, nullable=True),
    _column("error", Words, nullable=True),
    _column("reply_text", Words, nullable=True),
    _belongs_to("jobs", "job_id"),
)

schedules = sa.Table(
    "schedules",
    metadata,
    _column("name", sa.String(50), primary_key=True),
    _time("due_at"),
)

webhooks = sa.Table(
    "webhooks",
    metadata,
    *_tenant_key(),
    _column("form_id", sa.BigInteger, nullable=True),
    _column("url", sa.Unicode(2000)),
    _column("description", sa.Unicode(500), nullable=True),
    _column("events", Texts),
    _column("is_enabled", sa.Boolean),
    _column("disabled_reason", Words, nullable=True),
    _time("failing_since", nullable=True),
    _column("sealed_secret", Words),
    _column("sealed_old_secret", Words, nullable=True),
    _time("old_secret_expires_at", nullable=True),
    _column("api_key_header", sa.String(100), nullable=True),
    _column("sealed_api_key", Words, nullable=True),
    _time("created_at"),
    _belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "form_id"),
)

mail_senders = sa.Table(
    "mail_senders",
    metadata,
    sa.Column(
        "tenant_id",
        sa.BigInteger,
        sa.ForeignKey("tenants.id"),
        primary_key=True,
        autoincrement=False,
    ),
    _column("name", sa.Unicode(100), nullable=True),
    _column("reply_to", sa.Unicode(254), nullable=True),
)

# Only those that the tenant has changed.
mail_templates = sa.Table(
    "mail_templates",
    metadata,
    sa.Column("tenant_id", sa.BigInteger, sa.ForeignKey("tenants.id"), primary_key=True),
    _column("kind", names_of(MailKind), primary_key=True),
    _column("subject", Words),
    _column("body", Words),
)

notifications = sa.Table(
    "notifications",
    metadata,
    _column("tenant_id", sa.BigInteger, primary_key=True),
    _column("form_id", sa.BigInteger, primary_key=True),
    _column("mail", names_of(MailFrequency)),
    _column("recipients", Texts),
    _column("includes_answers", sa.Boolean),
    _column("digest_hour", sa.Integer),
    _column("time_zone", sa.String(100)),
    _column("sealed_slack_url", Words, nullable=True),
    _time("digest_since", nullable=True),
    _time("digest_due_at", nullable=True),
    _belongs_to("forms", "form_id"),
    sa.Index(None, "digest_due_at"),
)

# The reporting module's. A flat row has its submission's id.
flat_rows = sa.Table(
    "flat_rows",
    metadata,
    *_tenant_key(),
    _column("state", names_of(IntegrationState)),
    _column("revision", sa.Integer, nullable=True),
    _column("sent_digest", sa.String(64), nullable=True),
    _column("layout_number", sa.Integer, nullable=True),
    _column("extras", Words, nullable=True),
    _column("cells", Words, nullable=True),
    _belongs_to("submissions", "id"),
    sa.Index(None, "state"),
)

submission_views = sa.Table(
    "submission_views",
    metadata,
    *_tenant_key(),
    _column("form_id", sa.BigInteger),
    _column("owner_id", sa.BigInteger),
    _column("name", sa.Unicode(100)),
    _column("revision", sa.Integer),
    _column("settings", Json),
    _belongs_to("forms", "form_id"),
    sa.UniqueConstraint("tenant_id", "form_id", "owner_id", "name"),
)

export_presets = sa.Table(
    "export_presets",
    metadata,
    *_tenant_key(),
    _column("name", sa.Unicode(100)),
    _column("revision", sa.Integer),
    _column("settings", Json),
    sa.UniqueConstraint("tenant_id", "name"),
)
