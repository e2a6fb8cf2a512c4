"""`cuspid data`."""

import typer

from cuspid.cli.data import build, checking, importing, mining

app = typer.Typer(no_args_is_help=True, help="Turn images and labels into data and benchmarks.")
app.command("import")(importing.import_)
app.command("audit")(checking.audit)
app.command("split")(checking.split)
app.command("mine")(mining.mine)
app.command("build")(build.build)
app.command("review")(build.review)
app.command("export")(build.export)
