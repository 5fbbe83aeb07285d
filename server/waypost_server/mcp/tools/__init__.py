"""One module for each tool that an agent may call. None of them changes a status."""

from waypost_server.mcp.tools import check, checkpoint, context, propose, show

TOOLS = (context.context, check.check, show.show, propose.propose, checkpoint.checkpoint)
