"""Every command, by job: its module in `commands/`, and what it does."""

MENU: dict[str, dict[str, tuple[str, str]]] = {
    "Start": {
        "init": ("init", "Set up this repository, and find what it already remembers"),
        "demo": ("demo", "Build a small example repository and show Waypost at work"),
        "status": ("status", "Show what is stored, and what wants attention"),
        "config": ("config", "Show or change settings"),
        "completion": ("completion", "Print the script for bash, zsh or fish to complete commands"),
    },
    "Record": {
        "add": ("add", "Record a decision, knowledge, a dead end or a risk"),
        "abandon": ("abandon", "Record your current changes as a dead end"),
    },
    "Change": {
        "edit": ("edit", "Change a record's text, tags or scope"),
        "pin": ("connect", "Tie a record to a file, lines or a symbol"),
        "unpin": ("connect", "Remove a pin"),
        "link": ("connect", "Relate one record to another"),
        "unlink": ("connect", "Remove a link"),
        "share": ("govern", "Write the card of a private or absent record"),
    },
    "Read": {
        "why": ("why", "Show why the code at a place is as it is"),
        "search": ("search", "Find verified records"),
        "show": ("show", "Show one record"),
        "list": ("listing", "List records in every status"),
        "graph": ("graph", "Show how records are linked"),
        "site": ("site", "Write a static site of the team's memory"),
    },
    "Compile": {
        "compile": ("compile", "Compile a small context for an agent"),
        "used": ("search", "Say that a record helped"),
    },
    "Guard": {
        "check": ("check", "Look for dead ends that came back, and for broken cards"),
        "impact": ("impact", "List the records and past fixes that a change touches"),
    },
    "Govern": {
        "review": ("review", "Go through candidates and records that need review"),
        "verify": ("govern", "Accept a candidate, or confirm that a record is still true"),
        "reject": ("govern", "Turn down a candidate"),
        "supersede": ("govern", "Replace, merge or split records"),
        "retire": ("govern", "Withdraw records that no longer hold"),
        "revive": ("govern", "Make a new candidate from a withdrawn record"),
        "forget": ("forget", "Erase a record from every local store"),
    },
    "Work": {
        "checkpoint": ("work", "Save where this branch's task stands"),
        "resume": ("resume", "Show the task, and what has changed since"),
        "note": ("work", "Jot down, list or resolve notes on this branch"),
        "activity": ("activity", "Show this branch's timeline"),
        "distill": ("distill", "Propose records from checkpoints and notes"),
    },
    "Bring in": {
        "mine": ("mine", "Propose dead ends from reverted commits"),
        "import": ("transfer", "Import JSON Lines, or another tool's store"),
        "export": ("transfer", "Write every record as JSON Lines"),
    },
    "Serve": {
        "lsp": ("serve", "Run the language server"),
        "mcp": ("serve", "Run the MCP server"),
        "hook": ("serve", "Answer one event from a coding agent"),
        "watch": ("serve", "Record activity without an editor"),
        "integrate": ("integrate", "Set up a coding agent's hooks and MCP server"),
    },
    "Care": {
        "doctor": ("doctor", "Check the stores and the health of the records"),
        "backup": ("backup", "Save the journal and the cards to a file"),
        "restore": ("backup", "Bring back a backup"),
        "migrate": ("backup", "Bring the stores up to this version's format"),
    },
}

COMMANDS = {name: entry for group in MENU.values() for name, entry in group.items()}

EXAMPLES = (
    "waypost init",
    'waypost add decision "Retry with the same key" --at pay.py::charge --verified',
    'waypost abandon "Cache tokens per thread" --reason "Leaks across tenants"',
    "waypost why pay.py:12",
    'waypost compile "fix the retries" --at pay.py',
)
