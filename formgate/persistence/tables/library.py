"""What a tenant's forms share."""

import sqlalchemy as sa

from formgate.domain.library import LibraryKind
from formgate.persistence.tables.parts import belongs_to, column, instant, metadata, tenant_key
from formgate.persistence.types import Json, Texts, names_of

folders = sa.Table(
    "folders",
    metadata,
    *tenant_key(),
    column("name", sa.Unicode(100)),
    column("slug", sa.String(128)),
    column("description", sa.Unicode(500), nullable=True),
    column("parent_id", sa.BigInteger, nullable=True),
    column("is_active", sa.Boolean),
    column("is_locked", sa.Boolean),
    column("revision", sa.Integer),
    column("metadata", Json),
    belongs_to("folders", "parent_id"),
    sa.UniqueConstraint("tenant_id", "slug"),
    sa.UniqueConstraint("tenant_id", "name"),
    sa.Index(None, "tenant_id", "parent_id"),
)

library_items = sa.Table(
    "library_items",
    metadata,
    *tenant_key(),
    column("kind", names_of(LibraryKind)),
    column("name", sa.Unicode(100)),
    column("description", sa.Unicode(500), nullable=True),
    column("folder_id", sa.BigInteger, nullable=True),
    column("revision", sa.Integer),
    column("digest", sa.String(64)),
    instant("modified_at"),
    column("content", Json),
    belongs_to("folders", "folder_id"),
    sa.UniqueConstraint("tenant_id", "kind", "name"),
    sa.Index(None, "tenant_id", "folder_id"),
)

data_lists = sa.Table(
    "data_lists",
    metadata,
    *tenant_key(),
    column("key", sa.String(100)),
    column("name", sa.Unicode(100)),
    column("description", sa.Unicode(500), nullable=True),
    column("is_active", sa.Boolean),
    column("default_locale", sa.String(16)),
    column("locales", Texts),
    column("item_count", sa.Integer),
    column("revision", sa.Integer),
    instant("modified_at"),
    # They are replaced together, and searched in memory.
    column("items", Json),
    column("former_labels", Json, server_default="[]"),
    sa.UniqueConstraint("tenant_id", "key"),
    sa.UniqueConstraint("tenant_id", "name"),
)

# The lists that each definition names. A draft's version is 0, and its list needn't exist yet.
list_uses = sa.Table(
    "list_uses",
    metadata,
    column("tenant_id", sa.BigInteger, primary_key=True),
    column("form_id", sa.BigInteger, primary_key=True),
    column("version_id", sa.BigInteger, primary_key=True),
    column("key", sa.String(100), primary_key=True),
    belongs_to("forms", "form_id"),
    sa.Index(None, "tenant_id", "key"),
)

images = sa.Table(
    "images",
    metadata,
    *tenant_key(),
    column("name", sa.String(70)),
    column("size", sa.BigInteger),
    instant("sweep_at"),
    sa.UniqueConstraint("name", "tenant_id"),
    sa.Index(None, "sweep_at"),
)
