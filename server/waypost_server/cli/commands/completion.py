"""`completion`: the script that makes a shell complete commands, flags, ids and places."""

from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.completion import SHELLS, script


@command(
    arg("shell", metavar="SHELL", choices=SHELLS, help=", ".join(SHELLS)),
    examples=[
        'eval "$(waypost completion bash)"   # in ~/.bashrc',
        'eval "$(waypost completion zsh)"    # in ~/.zshrc, after compinit',
        "waypost completion fish > ~/.config/fish/completions/waypost.fish",
    ],
)
def completion(call: Call) -> Reply:
    text = script(call.args.shell)
    return Reply({"script": text}, text)
