"""`cuspid data`."""

import typer

from cuspid.cli.data import building, checking, importing, mining

app = typer.Typer(no_args_is_help=True, help="Turn images and labels into data and benchmarks.")
app.command("import")(importing.import_)
app.command("audit")(checking.audit)
app.command("split")(checking.split)
app.command("mine")(mining.mine)
app.command("build")(building.build)
app.command("review")(building.review)
app.command("export")(building.export)
