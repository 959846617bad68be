"""The `formgate` command. Each command imports what it needs, so that none waits for the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from formgate.domain.errors import StartupError

app = typer.Typer(
    help="A self-hosted backend for SurveyJS forms.",
    no_args_is_help=True,
    add_completion=False,
    # They would print local variables, secrets among them.
    pretty_exceptions_enable=False,
)

DataDir = Annotated[
    Path | None,
    typer.Option(help="Holds files, the secret key and the SQLite database. Default: ./data"),
]


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 8000. 0 takes a free one.")] = None,
    data_dir: DataDir = None,
    worker: Annotated[
        bool | None, typer.Option(help="Also run background work. Default: on")
    ] = None,
) -> None:
    """Serve the API and the Hub."""
    from formgate.server import serving
    from formgate.server.settings import load_settings

    with _startup_errors():
        settings = load_settings(host=host, port=port, data_dir=data_dir, worker=worker)
        serving.serve(settings, typer.echo)


@app.command()
def worker(data_dir: DataDir = None) -> None:
    """Run background work, without serving requests."""
    from formgate.server import serving
    from formgate.server.settings import load_settings

    with _startup_errors():
        serving.work(load_settings(data_dir=data_dir, worker=True), typer.echo)


@app.command()
def schema() -> None:
    """Print the GraphQL schema."""
    from formgate.server import operations

    typer.echo(operations.schema.as_str())


@contextmanager
def _startup_errors() -> Iterator[None]:
    try:
        yield
    except StartupError as error:
        typer.echo(f"Formgate can't start.\n{error}", err=True)
        raise typer.Exit(1) from error
