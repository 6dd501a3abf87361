"""Writes docs/cli.md from the commands' own help, and basket/__init__.pyi from the same options."""

from pathlib import Path

from typer.main import get_command

from basket.cli import build_app, command_names

HEAD = """# Command line

`DB` is a DuckDB file or its SQLAlchemy URL. Results go to standard output, progress and notices to standard error. The
exit status is 0 when done (also with no rules), 2 for bad input or settings, 75 when the database is busy, and 1 for
anything else. `basket --install-completion` sets up completion for your shell.
"""


def reference() -> str:
    root = get_command(build_app(command_names()))
    outer = root.context_class(root, info_name="basket")
    pages = [HEAD]
    for name, command in root.commands.items():
        context = command.context_class(command, outer, name, terminal_width=110, max_content_width=110)
        pages.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(pages)


if __name__ == "__main__":
    from make_stub import stub

    Path(__file__).with_name("cli.md").write_text(reference(), encoding="utf-8")
    (Path(__file__).parents[1] / "basket" / "__init__.pyi").write_text(stub(), encoding="utf-8")
