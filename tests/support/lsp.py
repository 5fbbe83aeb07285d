"""An editor without a screen: it runs the real `waypost lsp` and speaks the protocol to it."""

import json
import os
import subprocess
import tempfile
import threading
from itertools import count
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from support.repo import WAYPOST, wait_for

LENSES = {
    "textDocument": {"codeLens": {}},
    "workspace": {"codeLens": {"refreshSupport": True}},
}
NO_LENSES = {"workspace": {"inlayHint": {"refreshSupport": True}}}
RICH = {"prompts": True, "notifications": True}
PAGES = RICH | {"pages": True}
SEVERITIES = {1: "error", 2: "warning", 3: "information", 4: "hint"}


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.number = error["code"]
        self.code = (error.get("data") or {}).get("code")


def span(first, last=None):
    """Whole lines, counted from 1; with one line, only the cursor at its start."""
    return {"start": at(first), "end": at(last + 1 if last else first)}


def at(line, character=0):
    return {"line": line - 1, "character": character}


def path_of(uri):
    return Path(url2pathname(urlparse(uri).path))


class Editor:
    """Paths are from the first folder. `answers` are what the person says, in order: a text, or a
    part of a choice, or a function that gives one. With None, the editor cannot ask at all."""

    def __init__(self, *folders, capabilities=LENSES, options=None, process=None, initialize=True):
        self.root = folders[0]
        self.answers = []
        self.asked = []
        self.heard = []  # every request and notification from the server
        self._replies = {}
        self._numbers = count(1)
        self._writing = threading.Lock()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*WAYPOST, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
        )
        threading.Thread(target=self._listen, daemon=True).start()
        if not initialize:
            return
        self.capabilities = self.request(
            "initialize",
            processId=process or os.getpid(),
            capabilities=capabilities,
            initializationOptions=options,
            workspaceFolders=[{"uri": folder.as_uri(), "name": folder.name} for folder in folders],
        )["capabilities"]
        self.notify("initialized")

    def uri(self, path):
        return (self.root / path).as_uri()

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def request(self, method, **params):
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params})
        reply = wait_for(lambda: self._replies.pop(number, None))
        if "error" in reply:
            raise Refusal(reply["error"])
        return reply["result"]

    def about(self, feature, path, **params):
        return self.request(
            f"textDocument/{feature}", textDocument={"uri": self.uri(path)}, **params
        )

    def command(self, name, path=None, **given):
        given |= {"uri": self.uri(path)} if path else {}
        return self.run({"command": f"waypost.{name}", "arguments": [given]})

    def run(self, command):
        return self.request(
            "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
        )

    def open(self, path, text=None):
        text = (self.root / path).read_bytes().decode() if text is None else text
        document = {"uri": self.uri(path), "languageId": "", "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def edit(self, path, text, start=None, end=None):
        """Replace from `start` to `end`; with neither, the whole text."""
        change = {"text": text} | (
            {"range": {"start": start, "end": end or start}} if start else {}
        )
        document = {"uri": self.uri(path), "version": next(self._numbers)}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def save(self, path, text):
        self.edit(path, text)
        (self.root / path).write_bytes(text.encode())
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(path)})

    def close(self, path):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def lenses(self, path):
        found = self.about("codeLens", path)
        return [
            f"{lens['range']['start']['line'] + 1} {lens['command']['title']}" for lens in found
        ]

    def click(self, path, line):
        [lens] = (
            x for x in self.about("codeLens", path) if x["range"]["start"]["line"] == line - 1
        )
        self.run(lens["command"])

    def hover(self, path, line):
        found = self.about("hover", path, position=at(line))
        return found and found["contents"]["value"]

    def actions(self, path, range, **context):
        found = self.about("codeAction", path, range=range, context={"diagnostics": [], **context})
        return {action["title"]: action for action in found}

    def act(self, path, range, title):
        [action] = (a for name, a in self.actions(path, range).items() if name.startswith(title))
        return self.run(action["command"])

    def all(self, method):
        return [message.get("params") for message in self.heard if message["method"] == method]

    def published(self, path):
        every = self.all("textDocument/publishDiagnostics")
        return next((p["diagnostics"] for p in every[::-1] if p["uri"] == self.uri(path)), [])

    def diagnostics(self, path):
        return [
            f"{d['range']['start']['line'] + 1} {SEVERITIES[d['severity']]} {d['message']}"
            for d in self.published(path)
        ]

    def messages(self):
        return [params["message"] for params in self.all("window/showMessage")]

    def shown(self):
        """The file that the server last had opened."""
        return path_of(self.all("window/showDocument")[-1]["uri"])

    def page(self, name, path=None, **address):
        return self.command("internal.page", path, page=name, **address)

    def press(self, page, label):
        """Run a page's or a message's first offer whose label starts so."""
        return self.run(next(offer for offer in page["offers"] if offer["label"].startswith(label)))

    def offered(self):
        """The last message that had buttons, in a client that draws pages."""
        return self.all("waypost/offer")[-1]

    def draft(self):
        """The draft that the server last had opened, in a client that draws pages."""
        return path_of(self.all("waypost/draft")[-1]["uri"])

    def quit(self):
        """No session may leave a traceback in the log."""
        self.process.stdin.close()
        self.process.wait(30)
        with self._log:
            self._log.seek(0)
            log = self._log.read().decode()
        assert "Traceback" not in log, log

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                message = json.loads(stream.read(int(header.split(b":")[1])))
                if "method" not in message:
                    self._replies[message["id"]] = message
                    continue
                self.heard.append(message)
                if "id" in message and not self.process.stdin.closed:
                    self._send({"id": message["id"], **self._answer(message)})

    def _answer(self, message):
        method, params = message["method"], message.get("params")
        if method not in ("waypost/prompt", "window/showMessageRequest"):
            return {"result": {"success": True} if method == "window/showDocument" else None}
        if self.answers is None:
            return {"error": {"code": -32601, "message": "Method not found"}}
        choices = params.get("choices") or [item["title"] for item in params.get("actions", ())]
        self.asked.append([params["message"], *choices])
        said = self.answers.pop(0) if self.answers else None
        said = said() if callable(said) else said
        if said and choices:
            said = next((choice for choice in choices if said in choice), None)
        return {"result": said if method == "waypost/prompt" else said and {"title": said}}


def becomes(look, expected):
    """Wait until `look()` gives that. A failure shows what it gave instead."""
    try:
        wait_for(lambda: look() == expected, 20)
    except AssertionError:
        raise AssertionError(f"{look()!r}\nnever became\n{expected!r}") from None
