from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from alembic import op
from alembic.script import ScriptDirectory

from formgate.persistence import migrations
from tests.compatibility.rolling import faults, oldest_compatible

# The last migration of each release.
RELEASES = ["0001"]


def test_each_release_can_be_deployed_beside_the_one_before():
    scripts = ScriptDirectory.from_config(migrations.config()).walk_revisions()
    line = [script.module for script in scripts][::-1]

    assert faults(line, RELEASES) == []
    assert oldest_compatible(line, RELEASES) == migrations.OLDEST_COMPATIBLE


def create():
    op.create_table("tenants", sa.Column("id", sa.Integer, primary_key=True))
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("title", sa.String(50), nullable=False),
        sa.Column("body", sa.Text),
        sa.Column("rank", sa.Integer, nullable=False, server_default="0"),
        sa.UniqueConstraint("title", name="one_title"),
    )


def on_notes(method, *arguments, **options):
    def upgrade():
        with op.batch_alter_table("notes") as notes:
            getattr(notes, method)(*arguments, **options)

    return upgrade


def add(**options):
    return lambda: on_notes("add_column", sa.Column("tag", sa.Integer, **options))()


def refer_to(table):
    return lambda: op.create_table(
        "tags", sa.Column("to", sa.Integer, sa.ForeignKey(f"{table}.id"))
    )


def faults_of(*upgrades, contracts=(), releases=("0",)):
    """The last of them declares the contracts."""
    line = [SimpleNamespace(revision=str(n), upgrade=u) for n, u in enumerate([create, *upgrades])]
    line[-1].contracts = dict.fromkeys(contracts, "The last release is ready.")
    return faults(line, releases)


UNIQUE_TAG = on_notes("create_index", "one_tag", ["tag"], unique=True)


@pytest.mark.parametrize(
    "upgrade",
    [
        add(),
        add(nullable=False, server_default="1"),
        on_notes("alter_column", "title", type_=sa.String(100), nullable=True),
        on_notes("create_index", "by_body", ["body"]),
        refer_to("tenants"),
    ],
)
def test_expanding_passes(upgrade):
    assert faults_of(upgrade) == []


@pytest.mark.parametrize(
    ("subject", "upgrades"),
    [
        ("notes.tag", [add(nullable=False)]),
        ("notes.title", [on_notes("drop_column", "title")]),
        ("notes(tag)", [add(), UNIQUE_TAG]),
        ("notes(tag)", [add(), on_notes("create_check_constraint", "c", "tag > 0")]),
        ("notes(tag)", [add(), on_notes("create_foreign_key", "f", "tenants", ["tag"], ["id"])]),
        ("tags", [refer_to("notes")]),
    ],
)
def test_contracting_in_the_release_that_expands_fails_even_if_declared(subject, upgrades):
    (found,) = faults_of(*upgrades, contracts=[subject])

    assert f": {subject} " in found
    assert "contract in a later" in found


@pytest.mark.parametrize(
    ("subject", "upgrade"),
    [
        ("notes", lambda: op.drop_table("notes")),
        ("notes", lambda: op.rename_table("notes", "memos")),
        ("notes.body", on_notes("drop_column", "body")),
        ("notes.body", lambda: op.execute("ALTER TABLE notes RENAME COLUMN body TO words")),
        ("notes.body", on_notes("alter_column", "body", nullable=False)),
        ("notes.rank", on_notes("alter_column", "rank", server_default=None)),
        ("notes.rank", on_notes("alter_column", "rank", type_=sa.Text)),
        ("notes.title", on_notes("alter_column", "title", type_=sa.String(10))),
        ("notes(body)", on_notes("create_unique_constraint", "u", ["body"])),
        ("notes(title)", on_notes("drop_constraint", "one_title")),
    ],
)
def test_contracting_fails_unless_it_is_declared(subject, upgrade):
    (found,) = faults_of(upgrade)

    assert found.startswith(f"1: {subject} ")
    assert faults_of(upgrade, contracts=[subject]) == []


def test_a_constraint_may_follow_its_column_by_one_release():
    assert faults_of(add(), UNIQUE_TAG, contracts=["notes(tag)"], releases=["0", "1"]) == []


def test_a_contraction_shuts_out_all_but_the_release_before():
    line = [SimpleNamespace(revision=str(number)) for number in range(5)]
    assert oldest_compatible(line, ["0", "1", "4"]) == "0"

    line[3].contracts = {"notes.body": "Unused."}
    assert oldest_compatible(line, ["0", "1", "4"]) == "1"


def test_a_declaration_that_covers_nothing_fails():
    assert faults_of(add(), contracts=["notes.body"]) == [
        "1: notes.body is in `contracts`, and nothing contracts it."
    ]
