"""Each host's own program: how it is started offline, and how a model calls its tools."""

import json
import os
import shutil
from pathlib import Path

from hosts import isolated
from hosts.isolated import URL

INSTALLED = Path(os.environ.get("WAYPOST_HOSTS", ".cache/hosts"), "node_modules").absolute()


class Program:
    """A host with an empty home. Of this machine's programs it finds only the system's."""

    name = ""
    file = ""

    def __init__(self, repo, folder):
        self.repo = repo
        self.home, self.bin, temporary = folder / "home", folder / "bin", folder / "tmp"
        for made in (self.home, self.bin, temporary):
            made.mkdir(parents=True)
        (self.bin / "node").symlink_to(shutil.which("node"))
        path = f"{self.bin}:/usr/bin:/bin"
        self.at_home(".bash_profile", f"PATH={path}\n")  # a login shell sets its own
        self.env = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
        self.env |= {"HOME": self.home, "TMPDIR": temporary, "PATH": path, "SHELL": "/bin/bash"}
        self.env |= {"LANG": "C.UTF-8", "TERM": "dumb", "DO_NOT_TRACK": "1"}
        self.set_up()

    def run(self, *calls, prompt="hello", cwd=".", flags=(), may_stop=False):
        """One conversation, in which the model makes these calls."""
        program, cwd = INSTALLED / self.file, self.repo.root / cwd
        assert program.exists(), f"No {program}. Run `make test-hosts`."
        command = [program, *self.arguments(prompt), *flags]
        done = isolated.run(command, cwd, self.env | {"PWD": cwd}, calls)
        assert may_stop or (done.status, len(done.requests)) == (0, len(calls) + 1), done.output
        return done

    def at_home(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def absolute(self, path):
        return str(self.repo.root / path)


class Claude(Program):
    name = "claude"
    file = "@anthropic-ai/claude-code-linux-x64/claude"

    def set_up(self):
        self.env |= {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "dummy"}
        self.env |= dict.fromkeys(("MCP_TIMEOUT", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS"), "90000")
        off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY")
        self.env |= dict.fromkeys((*off, "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER"), "1")

    def arguments(self, prompt):
        tools = "Bash,Read,Edit,NotebookEdit,EnterWorktree,mcp__waypost,mcp__plugin_waypost_waypost"
        settings = json.dumps({"enableAllProjectMcpServers": True})
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", tools]
        return ["-p", prompt, *allowed, "--settings", settings]

    def read(self, path):
        return "Read", {"file_path": self.absolute(path)}

    def edit(self, path, old, new):
        return "Edit", {"file_path": self.absolute(path), "old_string": old, "new_string": new}

    def shell(self, command):
        return "Bash", {"command": command}

    def mcp(self, tool, **arguments):
        return f"mcp__waypost__{tool}", arguments


class Codex(Program):
    name = "codex"
    file = "@openai/codex/bin/codex.js"

    def set_up(self):
        self.env["MOCK_KEY"] = "dummy"
        settings = f"""
            model = "gpt-6.3-astra"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            projects."{self.repo.root}".trust_level = "trusted"
            [features]
            daemon_auto_start = false
            daemon_updates = false
            plugins = false
            apps = false
            [model_providers.mock]
            name = "mock"
            base_url = "{URL}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"
        """
        self.at_home(".codex/config.toml", settings)

    def arguments(self, prompt):
        # The flag is Codex's own stand-in, in automation, for a person's `/hooks`.
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", prompt]

    def read(self, path):
        return self.shell(f"sed -n '1,20p' {path}")

    def edit(self, path, old, new):
        return self._script("apply_patch", patch(path, old, new))

    def shell(self, command):
        return self._script("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def mcp(self, tool, **arguments):
        return self._script(f"mcp__waypost__{tool}", arguments)

    def _script(self, tool, input):
        """Its models call tools from JavaScript. By default a slow script is left running."""
        wait = '// @exec: {"yield_time_ms": 120000}'
        return "exec", f"{wait}\ntext(await tools.{tool}({json.dumps(input)}))"


class Copilot(Program):
    name = "copilot"
    file = "@github/copilot-linux-x64/copilot"

    def set_up(self):
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def arguments(self, prompt):
        return ["-p", prompt]

    def read(self, path):
        return "view", {"path": self.absolute(path)}

    def edit(self, path, old, new):
        return "edit", {"path": self.absolute(path), "old_str": old, "new_str": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def mcp(self, tool, **arguments):
        return f"waypost-{tool}", arguments


class Gemini(Program):
    name = "gemini"
    file = "@google/gemini-cli/bundle/gemini.js"

    def set_up(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "dummy"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.at_home(".gemini/settings.json", json.dumps(settings))
        trusted = {str(self.repo.root): "TRUST_FOLDER"}
        self.at_home(".gemini/trustedFolders.json", json.dumps(trusted))

    def arguments(self, prompt):
        return ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt]

    def read(self, path):
        return "read_file", {"file_path": path}

    def edit(self, path, old, new):
        strings = {"old_string": old, "new_string": new}
        return "replace", {"file_path": path, "instruction": "Change it", **strings}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def mcp(self, tool, **arguments):
        return f"mcp_waypost_{tool}", arguments


class OpenCode(Program):
    name = "opencode"
    file = "opencode-linux-x64/bin/opencode"

    def set_up(self):
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        self.env |= {f"OPENCODE_DISABLE_{what}": "1" for what in off}
        self.env["npm_config_offline"] = "true"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"m": {}},
        }
        settings = {"share": "disabled", "model": "mock/m", "provider": {"mock": provider}}
        self.at_home(".config/opencode/opencode.json", json.dumps(settings))

    def arguments(self, prompt):
        return ["run", "--title", "Test", prompt]

    def read(self, path):
        return "read", {"filePath": self.absolute(path)}

    def edit(self, path, old, new):
        return "edit", {"filePath": self.absolute(path), "oldString": old, "newString": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def mcp(self, tool, **arguments):
        return f"waypost_{tool}", arguments


def patch(path, old, new):
    """`old` is a whole line."""
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"


PROGRAMS = (Claude, Codex, Copilot, Gemini, OpenCode)
