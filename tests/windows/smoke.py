"""The core commands, a hook and both servers, for a Python that has neither pytest nor git.

    python tests/windows/smoke.py

It is how Waypost is run with Windows' Python under Wine, and it passes on any system.
Wine 8 needs a `bcryptprimitives.dll` that forwards `ProcessPrng` to `advapi32.SystemFunction036`.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WAYPOST = [sys.executable, "-P", "-m", "waypost_server"]
# Under Wine, starting two Pythons can take longer than a hook may.
PATIENT_HOOK = """
from waypost_server.hooks import entry
entry.DEADLINE_SECONDS = 120
entry.run_hook(["claude"], ".")
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
CODE = "def charge(card):\n    key = make_key(card)\n    return post(card, key)\n"


def run(root, command, stdin=""):
    done = subprocess.run(command, cwd=root, input=stdin.encode(), capture_output=True)
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout.decode()


def ask(root, *words):
    answer = json.loads(run(root, [*WAYPOST, *words, "--json"]))
    assert not answer.get("warnings"), answer
    print("ok:", words[0], flush=True)
    return answer


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.5)


class Server:
    def __init__(self, root):
        self.process = subprocess.Popen([*WAYPOST, "lsp"], cwd=root, **PIPES)
        self.document = {"uri": (root / "pay.py").as_uri()}
        capabilities = {"textDocument": {"codeLens": {}}}
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": capabilities})
        self.send(method="initialized", params={})
        opened = self.document | {"languageId": "python", "version": 1, "text": CODE}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def shows(self, title):
        return title in str(self.request("textDocument/codeLens", {"textDocument": self.document}))

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, params):
        self.send(id="asked", method=method, params=params)
        for line in self.process.stdout:
            if line.startswith(b"Content-Length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                message = json.loads(self.process.stdout.read(length))
                if message.get("id") == "asked":
                    return message["result"]
        raise AssertionError("the server ended")


def commands(root):
    (root / "pay.py").write_text(CODE)
    ask(root, "init", "--no-mine")
    id = ask(root, "add", "decision", "Same key", "--at", "pay.py::charge", "--verified")["id"]
    for number in range(3):
        ask(root, "note", f"Note {number}")
    ask(root, "checkpoint", "Retries")
    assert ask(root, "resume")["task"]["title"] == "Retries"
    for read in (["list"], ["search", "key"], ["why", "pay.py:2"], ["compile", "same key"]):
        assert id in str(ask(root, *read))
    ask(root, "status")
    assert max(file.stat().st_size for file in root.rglob("data.mdb")) < 1 << 20
    read = {"tool_name": "Read", "tool_input": {"file_path": str(root / "pay.py")}}
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(root), **read}
    assert id in run(root, [sys.executable, "-c", PATIENT_HOOK], json.dumps(event))
    print("ok: hook", flush=True)
    return id


def mcp(root, id):
    client = {"name": "smoke", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    call = {"name": "context", "arguments": {"query": "same key"}}
    with subprocess.Popen([*WAYPOST, "mcp"], cwd=root, text=True, **PIPES) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": call},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            answer = server.stdout.readline() if "id" in message else ""
    assert id in answer, answer
    print("ok: mcp", flush=True)


def beside_a_server(root, id, backup):
    """Each of these replaces or deletes a file that the server reads."""
    server = Server(root)
    try:
        wait_for(lambda: server.shows("Same key"))
        ask(root, "edit", id, "--title", "One key")
        wait_for(lambda: server.shows("One key"))
        ask(root, "backup", backup)
        ask(root, "forget", id)
        wait_for(lambda: not server.shows("One key"))
        ask(root, "restore", backup, "--reinstate")
        assert ask(root, "doctor", "--rebuild")["healthy"]
        wait_for(lambda: server.shows("One key"))
        print("ok: lsp", flush=True)
    finally:
        server.process.stdin.close()
        server.process.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (root := Path(folder).resolve() / "project").mkdir()
        id = commands(root)
        mcp(root, id)
        beside_a_server(root, id, str(root.parent / "backup.zip"))
