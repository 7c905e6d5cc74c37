"""The agent's tools over MCP on stdio."""

import os
from functools import partial
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from dangbu import __version__
from dangbu.home.errors import DangbuError
from dangbu.home.hosts import Host
from dangbu.hosts import part_of
from dangbu.hosts.tools import TOOLS, Arguments, Caller
from dangbu.recall.query import Source
from dangbu.transcripts.finder import find_session


def serve(host: Host) -> None:
    server = Server(
        "dangbu",
        version=__version__,
        # Codex shows the model nothing else of a server until it asks, so this names the tools.
        instructions=" ".join(f"{host.tool_prefix}{tool.name}: {tool.summary}." for tool in TOOLS.values()),
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, host),
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


async def _list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=tool.parameters,
            annotations=types.ToolAnnotations(
                read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False
            ),
        )
        for tool in TOOLS.values()
    ]
    return types.ListToolsResult(tools=tools)


async def _call_tool(
    host: Host, context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    def call() -> str:
        if params.name not in TOOLS:
            raise DangbuError(f"{params.name}: the tools are {', '.join(TOOLS)}")
        arguments = params.arguments or {}
        return TOOLS[params.name].run(_caller(host, context.meta or {}, arguments), arguments)

    try:
        text, failed = await anyio.to_thread.run_sync(call), False
    except (DangbuError, OSError) as error:
        text, failed = str(error), True
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


def _caller(host: Host, meta: Arguments, arguments: Arguments) -> Caller:
    """One server outlives /clear, so the session is read from each call."""
    session, transcript_id = part_of(host, "hook").mcp_session(meta, arguments)
    return Caller(host, session, Source(find_session(transcript_id) or "", folder=os.getcwd()))
