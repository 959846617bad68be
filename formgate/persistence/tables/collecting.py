"""Forms and their submissions."""

import sqlalchemy as sa

from formgate.domain.forms import AnswerChecking
from formgate.domain.submissions import Phase
from formgate.persistence.tables.parts import (
    belongs_to,
    column,
    instant,
    metadata,
    tenant_key,
)
from formgate.persistence.types import (
    Json,
    Problems,
    QueryableJson,
    SortKey,
    Words,
    names_of,
)

forms = sa.Table(
    "forms",
    metadata,
    *tenant_key(),
    column("code", sa.String(12), unique=True),
    column("name", sa.Unicode(100)),
    column("description", sa.Unicode(500), nullable=True),
    column("sort_name", SortKey),
    column("search_text", Words),
    column("is_public", sa.Boolean),
    column("is_enabled", sa.Boolean),
    column("answer_checking", names_of(AnswerChecking)),
    column("revision", sa.Integer),
    column("draft_digest", sa.String(64)),
    column("published_digest", sa.String(64), nullable=True),
    # Not a foreign key, which would make a cycle. Versions are never removed.
    column("active_version_id", sa.BigInteger, nullable=True),
    instant("created_at"),
    instant("modified_at"),
    instant("deleted_at", nullable=True),
    # Last, because SQLite reads through a large value to reach the columns after it.
    column("draft", Json),
)

form_versions = sa.Table(
    "form_versions",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("number", sa.Integer),
    instant("published_at"),
    column("definition", Json),
    belongs_to("forms", "form_id"),
    sa.UniqueConstraint("tenant_id", "form_id", "number"),
    sa.UniqueConstraint("tenant_id", "form_id", "id"),
)

submissions = sa.Table(
    "submissions",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("version_id", sa.BigInteger),
    column("phase", names_of(Phase)),
    column("collection_status", sa.String(50)),
    column("revision", sa.Integer),
    column("is_test", sa.Boolean),
    column("current_page", Words, nullable=True),
    column("sequence", sa.Integer, nullable=True),
    column("token_salt", sa.String(32)),
    column("token_generation", sa.Integer),
    instant("created_at"),
    instant("modified_at"),
    instant("started_at", nullable=True),
    instant("completed_at", nullable=True),
    column("sent_digest", sa.String(64)),
    column("answers_size", sa.Integer),
    column("problems", Problems, nullable=True),
    column("variables", Json),
    column("facts", QueryableJson),
    column("search_text", Words),
    column("answers", Json),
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
    column("tenant_id", sa.BigInteger, primary_key=True),
    column("form_id", sa.BigInteger, primary_key=True),
    column("key_hash", sa.String(64), primary_key=True),
    column("submission_id", sa.BigInteger),
    column("input_digest", sa.String(64)),
    column("phase", names_of(Phase)),
    column("current_page", Words, nullable=True),
    column("sequence", sa.Integer, nullable=True),
    instant("created_at"),
    column("objections", Problems, nullable=True),
    belongs_to("submissions", "submission_id"),
    sa.Index(None, "tenant_id", "submission_id"),
)

quotas = sa.Table(
    "quotas",
    metadata,
    *tenant_key(),
    column("form_id", sa.BigInteger),
    column("name", sa.Unicode(100)),
    column("limit", sa.Integer),
    column("when", Words, nullable=True),
    column("used", sa.Integer),
    column("revision", sa.Integer),
    belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "form_id"),
)
