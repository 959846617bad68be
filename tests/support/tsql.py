"""Checks that statements would at least parse on SQL Server, of which the tests have none."""

import subprocess
import sys
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.dialects import mssql
from sqlalchemy.sql.util import find_tables

_MAXDOP = Path(sys.executable).with_name("maxdop")

_dialect = mssql.dialect(paramstyle="named")
# Normally learnt from the server. Without it SQLAlchemy writes paging as for SQL Server 2008.
_dialect._supports_offset_fetch = True


def syntax_error(sql):
    """What Microsoft's parser says is wrong, or None."""
    command = [_MAXDOP, "--parser-version", "2019"]
    parsed = subprocess.run(command, input=sql, capture_output=True, text=True)
    return f"{parsed.stderr.strip()}\n{sql}" if parsed.returncode else None


def as_tsql(statement, parameters=None):
    compiled = statement.compile(
        dialect=_dialect, **({"column_keys": list(parameters)} if parameters else {})
    )
    sql = str(compiled)
    for name in sorted(getattr(compiled, "binds", {}), key=len, reverse=True):
        sql = sql.replace(f"__[POSTCOMPILE_{name}]", "1").replace(f":{name}", f"@{name}")
    return sql


class Gate:
    """Notes each new kind of statement that any engine runs."""

    def __init__(self):
        self._seen = set()
        self.unchecked = []

    def note(self, _connection, statement, many, parameters, _options):
        if not isinstance(statement, sa.sql.ClauseElement) or isinstance(statement, sa.TextClause):
            return
        parameters = many[0] if many else parameters
        shape = statement._generate_cache_key()
        key = (shape.key if shape else statement, tuple(parameters))
        if key not in self._seen:
            self._seen.add(key)
            # SQLAlchemy's own look-ups in PostgreSQL's catalogue aren't ours to port.
            if all(table.schema != "pg_catalog" for table in find_tables(statement)):
                self.unchecked.append((statement, parameters))

    def errors(self):
        statements, self.unchecked = self.unchecked, []
        script = [as_tsql(*statement) for statement in statements]
        if not script or not syntax_error("\nGO\n".join(script)):
            return []
        return [error for sql in script if (error := syntax_error(sql))]
