"""`fieldcase cases`: move a topic's cases in and out as spreadsheets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.pack import PackName
from bot.cli.reporting import counted, progress, tell_unlabelled

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from bot.knowledge.library import Library

app = typer.Typer(help="Move a topic's cases in and out as spreadsheets.", no_args_is_help=True)


@app.command("import")
def import_cases(
    pack: PackName,
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx file with a row a case.")],
    outcome: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of diagnoses, if it is unclear."),
    ] = None,
    new_outcomes: Annotated[
        bool, typer.Option("--new-outcomes", help="Add diagnoses that the pack lacks.")
    ] = False,
) -> None:
    """Add a spreadsheet's cases to a topic: all of them, or none if any row is wrong."""
    from bot.office.imports import store
    from engine.files.importing import read_more_cases

    with _topic(pack) as (database, library, topic):
        spec = library.spec(topic)
        intake = read_more_cases(spec, file, outcome, new_outcomes, progress("Read"))
        receipt = store(database, library, topic, intake, file.name)
    typer.echo(
        f"Added {counted(receipt.added, 'case')} to {topic}; {receipt.known:,.0f} already known."
    )
    for name in intake.spec.outcomes.keys() - spec.outcomes.keys():
        typer.echo(f"Added the outcome {name!r}, which has no advice yet.")
    for column in intake.left_out:
        typer.echo(f"Left out the column {column!r}: it is not a feature of the pack.")
    tell_unlabelled(intake.unlabelled)
    if receipt.number:
        typer.echo(f"To undo this: fieldcase cases withdraw {receipt.number}")


@app.command("export")
def export_cases(
    pack: PackName,
    file: Annotated[Path, typer.Argument(help="The .csv or .xlsx file to write.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a topic's cases, its own and the learned ones, to a spreadsheet."""
    from engine import InputError
    from engine.files.saving import save_cases

    if file.exists() and not force:
        raise InputError(f"{file} exists: choose another name, or add --force to replace it.")
    with _topic(pack) as (_, library, topic):
        grown = library.pack(topic)
    save_cases(grown, file, progress("Wrote"))
    typer.echo(f"Wrote {counted(len(grown.cases), 'row')} to {file}.")


@app.command()
def withdraw(number: Annotated[int, typer.Argument(help="As the import printed it.")]) -> None:
    """Undo an import."""
    from bot.cli.database import connected
    from bot.knowledge.library import Library
    from bot.office import imports
    from bot.settings import read_settings

    settings = read_settings()
    with connected(settings) as database:
        lesson = imports.withdraw(database, Library(settings), number)
    typer.echo(f"Withdrew the cases of {lesson.file} from {lesson.topic}.")


@contextmanager
def _topic(pack: str) -> Iterator[tuple["Engine", "Library", str]]:
    from bot.cli.database import connected
    from bot.cli.locate import pack_folder
    from bot.office.imports import library_with
    from bot.office.teaching import catch_up
    from bot.settings import read_settings
    from bot.storage.database import reading

    settings = read_settings()
    library, topic = library_with(settings, pack_folder(pack))
    with connected(settings) as database:
        with reading(database) as session:
            catch_up(session, library)
        yield database, library, topic
