"""Each host as its documentation describes it: what it sends, and what it takes from an answer."""

import itertools
import json
import os
import subprocess
import sys
from typing import NamedTuple

from support.repo import WAYPOST


class Heard(NamedTuple):
    context: str = ""
    denial: str = ""
    notice: str = ""


SILENCE = Heard()


def hook_command(*statements):
    """`waypost`, after those statements have run with the hook's `entry` module in reach."""
    lines = ["from waypost_server.hooks import entry", *statements]
    return [
        sys.executable,
        "-c",
        "\n".join([*lines, "import waypost_server.main as m", "m.main()"]),
    ]


class Host:
    """Each method is one step of a conversation, and returns what came of its hook."""

    name = ""
    cap = 10_000
    command = WAYPOST
    before = None  # run in the hook's process, ahead of the command

    def __init__(self, repo, conversation="c1", **extra):
        self.repo = repo
        self.conversation = conversation
        self.extra = extra
        self.ids = itertools.count()
        self.sent = []

    def send(self, event, **fields):
        return self.resend({**self.common(), "hook_event_name": event, **self.extra, **fields})

    def resend(self, payload):
        self.sent.append(payload)
        output = self.run(json.dumps(payload, ensure_ascii=False).encode())
        assert b'"allow"' not in output
        heard = (
            self.understand(payload["hook_event_name"], json.loads(output)) if output else SILENCE
        )
        assert bool(output) == any(heard), "an answer with nothing in it"
        assert max(map(len, heard)) <= self.cap
        return heard

    def run(self, data):
        command = [*self.command, "hook", self.name]
        # Hosts start hooks wherever they like, so the project must come from the payload.
        done = subprocess.run(
            command,
            input=data,
            capture_output=True,
            cwd=self.repo.root.parent,
            preexec_fn=self.before,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    def common(self):
        return {
            "session_id": self.conversation,
            "transcript_path": None,
            "cwd": str(self.repo.root),
        }

    def understand(self, event, output):
        assert set(output) <= {"hookSpecificOutput", "systemMessage"}
        specific = dict(output.get("hookSpecificOutput", {"hookEventName": event}))
        assert specific.pop("hookEventName") == event
        assert not specific or event not in ("Stop", "SessionEnd", "PreCompact", "AfterAgent")
        denial = specific.pop("permissionDecisionReason", "")
        assert specific.pop("permissionDecision", None) == ("deny" if denial else None)
        heard = Heard(
            specific.pop("additionalContext", ""), denial, output.get("systemMessage", "")
        )
        assert not specific
        return heard

    def tool(self, event, name, input, **fields):
        id = f"call-{next(self.ids)}"
        return self.send(event, tool_name=name, tool_input=input, tool_use_id=id, **fields)

    def absolute(self, path):
        return f"{self.repo.root}{os.sep}{path}"

    def start(self):
        return self.send("SessionStart", source="startup")

    def compact(self):
        return self.send("SessionStart", source="compact")

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def propose(self, path, old, new):
        return self.tool("PreToolUse", *self.editing(path, old, new))

    def edited(self, name, input):
        return self.tool("PostToolUse", name, input, tool_response="Done")

    def edit(self, path, old, new):
        """Both hooks of an edit. It is made unless the first denies it."""
        before = self.propose(path, old, new)
        if before.denial:
            return before
        call = self.editing(path, old, new)
        self.repo.replace(path.replace("\\", "/"), old, new)
        return Heard(before.context + self.edited(*call).context, notice=before.notice)

    def stop(self):
        return self.send("Stop", stop_hook_active=False)

    def end(self):
        return self.send("SessionEnd", reason="other")


class Claude(Host):
    name = "claude"

    def read(self, path, start=None, end=None):
        lines = {"offset": start, "limit": end - start + 1} if start else {}
        input = {"file_path": self.absolute(path), **lines}
        return self.tool("PostToolUse", "Read", input, tool_response={"type": "text"})

    def editing(self, path, old, new):
        strings = {"old_string": old, "new_string": new, "replace_all": False}
        return "Edit", {"file_path": self.absolute(path), **strings}

    def write(self, path, content):
        return self.tool(
            "PreToolUse", "Write", {"file_path": self.absolute(path), "content": content}
        )

    def shell(self, command, output=""):
        result = {"stdout": output, "stderr": "", "interrupted": False}
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response=result)

    def fail(self, output):
        error = f"Exit code 1\n{output}"
        return self.tool("PostToolUseFailure", "Bash", {"command": "pytest"}, error=error)


class Codex(Host):
    name = "codex"
    cap = 2_500

    def common(self):
        return {**super().common(), "model": "gpt", "turn_id": f"turn-{len(self.sent)}"}

    def shell(self, command, output):
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response=output)

    def read(self, path, start=None, end=None):
        return self.shell(f"sed -n '{start},{end}p' '{path}'" if start else f"cat '{path}'", "…")

    def patch(self, body):
        return "apply_patch", {"command": f"*** Begin Patch\n{body}*** End Patch\n"}

    def editing(self, path, old, new):
        lines = self.repo.read(path.replace("\\", "/")).split("\n")
        line = next(line for line in lines if old in line)
        added = "".join(f"+{part}\n" for part in line.replace(old, new).split("\n"))
        return self.patch(f"*** Update File: {path}\n@@\n-{line}\n{added}")

    def write(self, path, content):
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return self.tool("PreToolUse", *self.patch(f"*** Add File: {path}\n{added}"))

    def fail(self, output):
        return self.shell("pytest", output)


class Cursor(Host):
    name = "cursor"

    def common(self):
        return {
            "conversation_id": self.conversation,
            "generation_id": f"generation-{len(self.sent)}",
            "cursor_version": "3.20",
            "workspace_roots": [str(self.repo.root)],
        }

    def understand(self, event, output):
        if event == "preToolUse":
            assert output.pop("permission") == "deny"
            assert set(output) == {"agent_message", "user_message"}
            return Heard(denial=output["agent_message"])
        assert event in ("sessionStart", "postToolUse", "postToolUseFailure")
        assert set(output) == {"additional_context"}
        return Heard(output["additional_context"])

    def start(self):
        return self.send("sessionStart", session_id=self.conversation, composer_mode="agent")

    def compact(self):
        return self.send("preCompact", trigger="auto")

    def prompt(self, text):
        return self.send("beforeSubmitPrompt", prompt=text, attachments=[])

    def read(self, path):
        input = {"file_path": self.absolute(path)}
        return self.tool("postToolUse", "Read", input, tool_output="{}")

    def editing(self, path, old, new):
        content = self.repo.read(path.replace("\\", "/")).replace(old, new)
        return "Write", {"file_path": self.absolute(path), "content": content}

    def propose(self, path, old, new):
        return self.tool("preToolUse", *self.editing(path, old, new))

    def edited(self, name, input):
        return self.tool("postToolUse", name, input, tool_output="{}")

    def write(self, path, content):
        return self.tool(
            "preToolUse", "Write", {"file_path": self.absolute(path), "content": content}
        )

    def fail(self, output):
        result = json.dumps({"exitCode": 1, "stdout": output})
        return self.tool("postToolUse", "Shell", {"command": "pytest"}, tool_output=result)

    def stop(self):
        return self.send("stop", status="completed", loop_count=0)

    def end(self):
        return self.send("sessionEnd", session_id=self.conversation, reason="completed")


class Gemini(Host):
    name = "gemini"

    def common(self):
        return {**super().common(), "timestamp": f"2026-01-01T00:00:00.{len(self.sent):03}Z"}

    def understand(self, event, output):
        if event == "BeforeTool" and "decision" in output:
            assert output == {"decision": "deny", "reason": output["reason"]}
            return Heard(denial=output["reason"])
        heard = super().understand(event, output)
        assert not heard.context or event in ("SessionStart", "BeforeAgent", "AfterTool")
        return heard

    def tool(self, event, name, input, **fields):
        return self.send(event, tool_name=name, tool_input=input, **fields)

    def compact(self):
        return self.send("PreCompress", trigger="manual")

    def prompt(self, text):
        return self.send("BeforeAgent", prompt=text)

    def read(self, path, start=None, end=None):
        input = {"file_path": path} | ({"start_line": start, "end_line": end} if start else {})
        return self.tool("AfterTool", "read_file", input, tool_response={"llmContent": "…"})

    def editing(self, path, old, new):
        return "replace", {
            "file_path": path,
            "instruction": "",
            "old_string": old,
            "new_string": new,
        }

    def propose(self, path, old, new):
        return self.tool("BeforeTool", *self.editing(path, old, new))

    def edited(self, name, input):
        return self.tool("AfterTool", name, input, tool_response={"llmContent": "Done"})

    def write(self, path, content):
        return self.tool("BeforeTool", "write_file", {"file_path": path, "content": content})

    def fail(self, output, status="\nExit Code: 1"):
        result = {"llmContent": f"Output: {output}{status}", "returnDisplay": output}
        input = {"command": "pytest"}
        return self.tool("AfterTool", "run_shell_command", input, tool_response=result)

    def stop(self):
        return self.send("AfterAgent", prompt="", prompt_response="Done", stop_hook_active=False)


class Copilot(Host):
    name = "copilot"

    def common(self):
        return {**super().common(), "timestamp": f"2026-01-01T00:00:00.{len(self.sent):03}Z"}

    def understand(self, event, output):
        heard = super().understand(event, output)
        assert heard.denial in heard.context, "the reason for a denial reaches only the person"
        return heard

    def start(self):
        return self.send("SessionStart", source="new")

    def compact(self):
        return self.send("PreCompact", trigger="auto")

    def read(self, path, start=1, end=2000):
        input = {"filePath": self.absolute(path), "startLine": start, "endLine": end}
        return self.tool("PostToolUse", "read_file", input, tool_response="…")

    def editing(self, path, old, new):
        input = {"filePath": self.absolute(path), "oldString": old, "newString": new}
        return "replace_string_in_file", input

    def write(self, path, content):
        input = {"filePath": self.absolute(path), "content": content}
        return self.tool("PreToolUse", "create_file", input)

    def fail(self, output):
        response = f"{output}\nCommand exited with code 1"
        return self.tool(
            "PostToolUse", "run_in_terminal", {"command": "pytest"}, tool_response=response
        )

    def end(self):
        return SILENCE  # VS Code has no such event


class CopilotCli(Host):
    """Its payloads are those of version 1.0.102."""

    name = "copilot"

    def common(self):
        time = f"2026-01-01T00:00:00.{len(self.sent):03}Z"
        return {"session_id": self.conversation, "timestamp": time, "cwd": str(self.repo.root)}

    def understand(self, event, output):
        context = output.pop("additionalContext", "")
        heard = super().understand(event, output)
        return heard if event == "PreToolUse" else heard._replace(context=context)

    def tool(self, event, name, input, said=None):
        result = {"result_type": "success", "text_result_for_llm": said}
        after = {"tool_result": result} if said else {}
        return self.send(event, tool_name=name, tool_input=input, **after)

    def compact(self):
        return self.send("PreCompact", trigger="auto")

    def read(self, path, start=None, end=None):
        lines = {"view_range": [start, end]} if start else {}
        return self.tool("PostToolUse", "Read", {"path": self.absolute(path), **lines}, "…")

    def editing(self, path, old, new):
        return "Edit", {"path": self.absolute(path), "old_str": old, "new_str": new}

    def edited(self, name, input):
        return self.tool("PostToolUse", name, input, "Done")

    def write(self, path, content):
        return self.tool("PreToolUse", "Write", {"path": self.absolute(path), "file_text": content})

    def fail(self, output, status=1):
        said = f"{output}\n<shellId: 0 completed with exit code {status}>"
        return self.tool("PostToolUse", "Bash", {"command": "pytest"}, said)

    def end(self):
        return SILENCE  # our file is VS Code's too, so it does not ask for this event


HOSTS = (Claude, Codex, Cursor, Gemini, Copilot, CopilotCli)
