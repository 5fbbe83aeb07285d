"""A small GitHub on loopback. A test says what each path answers."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

PREFIX = "/api/v3/repos/"


class Forge(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = f"http://127.0.0.1:{self.server_address[1]}"
        self.api = f"{self.site}/api/v3"
        # By what follows PREFIX: JSON, a tuple of status, headers and JSON, or a function.
        self.answers = {}
        self.requests = []  # each path, with its Authorization header
        self.closing = Event()

    def add_pull(self, number, body, comments=(), repository="acme/shop"):
        """Returns the pull request. `comments` are those of its review."""
        url = f"{self.site}/{repository}/pull/{number}"
        pull = {"number": number, "html_url": url, "title": "Outlast a failover", "body": body}
        self.answers |= {
            f"{repository}/pulls/{number}": pull,
            f"{repository}/pulls/{number}/comments": list(comments),
            f"{repository}/pulls/{number}/reviews": [],
            f"{repository}/issues/{number}/comments": [],
        }
        return pull

    def comment(self, id, body, path, line, author="ada", **more):
        return {
            "id": id,
            "html_url": f"{self.site}/acme/shop/pull/41#discussion_r{id}",
            "user": {"login": author, "type": "User"},
            "body": body,
            "path": path,
            "diff_hunk": f"@@ -1,2 +1,2 @@\n above\n+{line}",
            **more,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.removeprefix(PREFIX).removesuffix("?per_page=100")
        self.server.requests.append((path, self.headers["Authorization"]))
        answer = self.server.answers.get(path, (404, {}, {}))
        with suppress(ConnectionError):
            if callable(answer):
                answer(self)
            else:
                self._send(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    def _send(self, status, headers, value):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Forge() as forge:
        Thread(target=forge.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield forge
        finally:
            forge.closing.set()
            forge.shutdown()
