"""The public surface, one line for each thing that a program may rely on. Run it to record additions."""

import argparse
import asyncio
import inspect
import os
from pathlib import Path
from unittest.mock import patch

from pydantic import BaseModel

import blindread
from blindread.api.options import Options
from blindread.cli.parser import build_parser
from blindread.config import Settings
from blindread.mcp.server import build
from blindread.web.app import create_app

PINNED = Path(__file__).with_name("surface.txt")
REFERENCE = Path(__file__).parents[2] / "docs" / "commands.md"


def parsers(parser=None):
    parser = parser or build_parser()
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for each in action.choices.values():
                yield from parsers(each)


def commands():
    for parser in parsers():
        for action in parser._actions:
            for name in action.option_strings or [action.metavar]:
                yield f"command {parser.prog} {name}"
                yield from (f"command {parser.prog} {name} {choice}" for choice in action.choices or ())


def keys(schema):
    for name, model in {schema.get("title"): schema, **schema.get("$defs", {})}.items():
        yield from (f"key {name}.{key}" for key in model.get("properties", ()))


def library():
    for name in blindread.__all__:
        value = getattr(blindread, name)
        yield f"name {name}"
        if isinstance(value, type) and issubclass(value, BaseModel):
            yield from keys(value.model_json_schema(mode="serialization"))
        elif not (isinstance(value, type) and issubclass(value, Exception)):
            for position, each in enumerate(inspect.signature(value).parameters.values()):
                place = f" at {position}" * (each.kind is each.POSITIONAL_OR_KEYWORD)
                optional = each.default is not each.empty or each.kind is each.VAR_KEYWORD
                yield f"argument {name}({each.name}{place})"
                yield from [f"argument {name}({each.name}) is optional"] * optional
    yield from (f"option {name}" for name in Options.__annotations__)
    yield from (f"setting {name}" for name in Settings.model_fields)


def routes(openapi):
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield f"route {method.upper()} {path}"
            yield from (f"route {method.upper()} {path} {each['name']}" for each in operation.get("parameters", ()))
    yield from keys({"$defs": openapi["components"]["schemas"]})


def tools(server):
    for tool in asyncio.run(server.list_tools()):
        yield from (f"tool {tool.name}({name})" for name in tool.input_schema.get("properties", ()))


def surface():
    return {*commands(), *library(), *routes(create_app().openapi()), *tools(build())}


def reference():
    with patch.dict(os.environ, COLUMNS="110", NO_COLOR="1"):
        pages = [f"## {each.prog}\n\n```text\n{each.format_help()}```\n" for each in parsers()]
    return "\n".join(["# Commands\n\nGenerated from `--help`.\n", *pages])


if __name__ == "__main__":
    earlier = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted({*earlier, *surface()})), encoding="utf-8")
    REFERENCE.write_text(reference(), encoding="utf-8")
