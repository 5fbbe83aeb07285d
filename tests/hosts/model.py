"""A scripted model on the loopback address, in the four wire formats that the hosts speak.

It answers each request that offers tools with the script's next call, and then with "done".
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "done"


class Model(ThreadingHTTPServer):
    def __init__(self, port, calls):
        super().__init__(("127.0.0.1", port), _Handler)
        self.requests = []  # the body of each one that offered tools
        self._calls = iter(calls)

    def next_call(self, request):
        """A tool's name and input. Hosts also ask for titles and summaries, with no tools."""
        if not _offers_tools(request):
            return None
        self.requests.append(request)
        return next(self._calls, None)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        wire = next((wire for end, wire in _WIRES.items() if path.endswith(end)), None)
        if wire is None:
            return self.send_error(404)
        call = self.server.next_call(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in wire(call, f"call_{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if wire is _chat:
            self.wfile.write(b"data: [DONE]\n\n")
        return None


def _offers_tools(request):
    """Codex lists its tools among the input."""
    kinds = [item.get("type") for item in request.get("input", ())]
    return bool(request.get("tools")) or "additional_tools" in kinds


def _anthropic(call, id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    if call:
        block = {"type": "tool_use", "id": id, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted"}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if call else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(call, id):
    if call is None:
        content = [{"type": "output_text", "text": DONE, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": id, "name": call[0], "input": call[1]}
    else:
        arguments = json.dumps(call[1])
        item = {"type": "function_call", "call_id": id, "name": call[0], "arguments": arguments}
    item["id"] = f"item_{id}"
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    response = {"id": f"response_{id}", "status": "completed", "output": [item], "usage": usage}
    yield {"type": "response.created", "response": {"id": response["id"], "output": []}}
    yield {"type": "response.output_item.added", "output_index": 0, "item": item}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": response}


def _chat(call, id):
    said = {"content": DONE}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        said = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}
    chunk = {"id": id, "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **said}}]}
    reason = "tool_calls" if call else "stop"
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


def _gemini(call, _id):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": DONE}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_WIRES = {
    "/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
}
