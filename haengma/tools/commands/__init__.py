"""A module for each command, and how its function `run` becomes that command.

The parameters of `run` are the options, and a dataclass among them stands for all of its fields.
Its docstring is the help, after the summary in `cli`. If it returns a `Report`, it gets `--json`.
Help must not wait for NumPy and Numba, so a command imports the library inside its functions.
"""

import dataclasses
import functools
import gc
import importlib
import inspect
import shlex
from collections.abc import Callable
from typing import Any

from typer import Context, Exit, Typer
from typer.main import get_command

from haengma.errors import HaengmaError
from haengma.tools.lifetime import command_running
from haengma.tools.options.common import STANDARD_OUTPUT, Json

HELP_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


@functools.cache
def load_command(name: str, summary: str) -> Any:
    """Import a command's module, and make a command of its `run`."""
    run = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").run
    app = Typer(add_completion=False, rich_markup_mode=None, context_settings=HELP_SETTINGS)
    app.command(name, help=f"{summary}\n\n{inspect.getdoc(run)}")(_for_typer(run))
    return get_command(app)


def run_command(context: Context, line: str) -> None:
    """Run a command line from within another command. Ctrl-C there ends them both."""
    if status := context.find_root().command.main(shlex.split(line), standalone_mode=False):
        raise Exit(status)


def _for_typer(run: Callable[..., Any]) -> Callable[..., None]:
    parameters, groups = list[inspect.Parameter](), dict[str, Any]()
    for name, parameter in inspect.signature(run).parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
        else:
            parameters.append(parameter)
    for group in groups.values():
        parameters += inspect.signature(group).parameters.values()
    by_keyword, has_report = inspect.Parameter.KEYWORD_ONLY, inspect.isgeneratorfunction(run)
    if has_report:
        parameters.append(inspect.Parameter("json", by_keyword, default=False, annotation=Json))

    @command_running()
    def command(**values: Any) -> None:
        if not gc.isenabled():  # see `__main__`
            gc.freeze()
            gc.enable()
        outputs = (values.get("output"), values.get("svg"), *(values.get("outputs") or ()))
        if values.get("json") and STANDARD_OUTPUT in outputs:
            raise HaengmaError("--json and -o - would both write to standard output: give one")
        for name, group in groups.items():
            values[name] = group(*(values.pop(field.name) for field in dataclasses.fields(group)))
        if not has_report:
            return run(**values)
        from haengma.tools.display.console import show_report  # Rich is slow to import

        as_json = values.pop("json")
        show_report(run(**values), as_json)

    command.__annotations__ = {each.name: each.annotation for each in parameters}
    signature = inspect.Signature([each.replace(kind=by_keyword) for each in parameters])
    vars(command)["__signature__"] = signature
    return command
