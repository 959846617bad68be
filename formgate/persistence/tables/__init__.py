"""The tables as they are today. A test checks that the migrations build exactly these.

A tenant's row has the tenant id in its primary key and in every foreign key, so the database
itself refuses a reference to another tenant's row.
"""

from formgate.persistence.tables.access import (
    account_links,
    api_keys,
    audit_entries,
    identities,
    roles,
    sessions,
    tenants,
    user_roles,
    users,
)
from formgate.persistence.tables.collecting import (
    form_versions,
    forms,
    quotas,
    receipts,
    submissions,
)
from formgate.persistence.tables.outgoing import (
    job_attempts,
    jobs,
    mail_senders,
    mail_templates,
    notifications,
    outbox,
    webhooks,
)
from formgate.persistence.tables.parts import metadata
from formgate.persistence.tables.reporting import export_presets, flat_rows, submission_views
from formgate.persistence.tables.shared import installation, leases, notices, schedules

__all__ = [
    "account_links",
    "api_keys",
    "audit_entries",
    "export_presets",
    "flat_rows",
    "form_versions",
    "forms",
    "identities",
    "installation",
    "job_attempts",
    "jobs",
    "leases",
    "mail_senders",
    "mail_templates",
    "metadata",
    "notices",
    "notifications",
    "outbox",
    "quotas",
    "receipts",
    "roles",
    "schedules",
    "sessions",
    "submission_views",
    "submissions",
    "tenants",
    "user_roles",
    "users",
    "webhooks",
]
