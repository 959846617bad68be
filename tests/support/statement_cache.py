"""Compiled statements that outlive a test's engines, as they outlive a request on a real server."""

import sqlalchemy as sa


class _ByKindOfDatabase(dict):
    """SQLAlchemy's keys begin with the dialect, of which each engine has an instance of its own."""

    def get(self, key):
        return super().get((type(key[0]), key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), key[1:]), compiled)


def share_compiled_statements():
    cache = _ByKindOfDatabase()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def use_cache(connection):
        connection.execution_options(compiled_cache=cache)
