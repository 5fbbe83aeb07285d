"""`completion`: the script that makes a shell complete commands, flags, ids and places."""

from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.completion import SHELLS, script


@command(
    arg("shell", metavar="SHELL", choices=SHELLS, help=", ".join(SHELLS)),
    examples=["waypost completion bash", "waypost completion fish"],
)
def completion(call: Call) -> Reply:
    """In ~/.bashrc: eval "$(waypost completion bash)"
    In ~/.zshrc, after compinit: eval "$(waypost completion zsh)"
    In config.fish: waypost completion fish | source"""
    text = script(call.args.shell)
    return Reply({"script": text}, text)
