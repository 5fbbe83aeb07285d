"""Runs a host against the scripted model, where it can reach nothing else.

`run` starts this file in new network and process namespaces. They hold only the loopback
interface, and whatever the host leaves running ends with them.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from typing import NamedTuple

# Fixed, so that a host's settings can name it. Nothing else listens in the namespace.
PORT = 8471
URL = f"http://127.0.0.1:{PORT}"
_SECONDS = 270  # within pytest's own limit, so that a host that hangs still shows its output


class Run(NamedTuple):
    status: int
    output: str
    requests: list[str]  # what the model was sent, as JSON; number N follows the script's Nth call

    def first(self, text):
        """The number of the first request that holds the text, if any does."""
        return next((n for n, request in enumerate(self.requests) if text in request), None)


def run(command, cwd, env, calls):
    """The host sees only `env`."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *user, "--net", "--pid", "--mount-proc", "--kill-child"]
    job = {"command": command, "cwd": cwd, "env": env, "calls": calls}
    done = subprocess.run(
        [*unshare, sys.executable, __file__],
        input=json.dumps(job, default=str),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return Run(*json.loads(done.stdout))


def _run_inside(command, cwd, env, calls):
    from model import Model

    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this is not isolated"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = Model(PORT, calls)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    # A file, since a pipe would stay open for as long as any child of the host lives.
    with open(os.path.join(env["TMPDIR"], "output"), "w+", errors="replace") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        limited = ["timeout", "--signal=KILL", str(_SECONDS), *command]
        status = subprocess.call(limited, cwd=cwd, env=env, **streams)
        output.seek(0)
        return Run(status, output.read(), [json.dumps(request) for request in model.requests])


if __name__ == "__main__":
    json.dump(_run_inside(**json.load(sys.stdin)), sys.stdout)
