"""Every command. Each imports what it needs only when it runs, so that all start quickly."""

import typer

from bot.cli import ask, cases, chat, evaluate, links, pack, report, serve, station, translate

app = typer.Typer(
    help="A Telegram consultant for small farmers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    chat.chat,
    serve.serve,
    ask.ask,
    evaluate.evaluate,
    report.report,
    translate.translate,
):
    app.command()(command)

stations = typer.Typer(help="Use a local weather station's past days.", no_args_is_help=True)
stations.command("import")(station.import_station)
stations.command("remove")(station.remove_station)

linked = typer.Typer(help="Exchange linked cases as XML.", no_args_is_help=True)
linked.command("export")(links.export_xml)
linked.command("import")(links.import_xml)

app.add_typer(pack.app, name="pack")
app.add_typer(cases.app, name="cases")
app.add_typer(stations, name="station")
app.add_typer(linked, name="links")
