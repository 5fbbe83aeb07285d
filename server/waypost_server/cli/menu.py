"""Every command, by job: its module in `commands/`, and what it does."""

MENU: dict[str, dict[str, tuple[str, str]]] = {
    "Start": {
        "init": ("init", "Set up this repository, and find what it already remembers"),
        "demo": ("demo", "Build a small example repository and show Waypost at work"),
        "status": ("status", "Show what is stored, and what wants attention"),
        "config": ("config", "Show or change settings"),
        "completion": ("config", "Print the script for bash, zsh or fish to complete commands"),
    },
    "Record": {
        "add": ("add", "Record a decision, knowledge, a dead end or a risk"),
        "abandon": ("add", "Record your current changes as a dead end"),
    },
    "Change": {
        "edit": ("edit", "Change a record's text, tags or scope"),
        "pin": ("edit", "Tie a record to a file, lines or a symbol"),
        "unpin": ("edit", "Remove a pin"),
        "link": ("edit", "Relate one record to another"),
        "unlink": ("edit", "Remove a link"),
        "share": ("govern", "Write the card of a private or absent record"),
    },
    "Read": {
        "why": ("why", "Show why the code at a place is as it is"),
        "search": ("search", "Find verified records, and the commits that bear on a question"),
        "show": ("show", "Show one record"),
        "list": ("show", "List records in every status"),
        "graph": ("show", "Show how records are linked"),
        "site": ("transfer", "Write a static site of the team's memory"),
    },
    "Compile": {
        "compile": ("compile", "Compile a small context for an agent"),
        "used": ("search", "Say that a record helped"),
    },
    "Guard": {
        "check": ("check", "Look for dead ends that came back, and for broken cards"),
        "impact": ("check", "List the records and past fixes that a change touches"),
    },
    "Govern": {
        "review": ("review", "Go through candidates and records that need review"),
        "tend": ("tend", "Print a brief with which a coding agent brings the records up to date"),
        "verify": ("govern", "Accept a candidate, or confirm that a record is still true"),
        "reject": ("govern", "Turn down a candidate"),
        "supersede": ("govern", "Replace, merge or split records"),
        "retire": ("govern", "Withdraw records that no longer hold"),
        "revive": ("govern", "Make a new candidate from a withdrawn record"),
        "forget": ("govern", "Erase a record from every local store"),
    },
    "Work": {
        "checkpoint": ("work", "Save where this branch's task stands"),
        "resume": ("work", "Show the task, and what has changed since"),
        "note": ("work", "Jot down, list or resolve notes on this branch"),
        "activity": ("work", "Show this branch's timeline"),
        "distill": ("work", "Propose records from checkpoints and notes"),
    },
    "Bring in": {
        "mine": ("transfer", "Propose dead ends from reverted commits"),
        "import": ("transfer", "Import JSON Lines, or another tool's store"),
        "export": ("transfer", "Write the team's records as JSON Lines"),
    },
    "Serve": {
        "lsp": ("serve", "Run the language server"),
        "mcp": ("serve", "Run the MCP server"),
        "hook": ("serve", "Answer one event from a coding agent"),
        "watch": ("serve", "Record activity without an editor"),
        "integrate": ("integrate", "Set up a coding agent's hooks and MCP server"),
    },
    "Care": {
        "doctor": ("status", "Check the stores and the health of the records"),
        "backup": ("backup", "Save the journal and the cards to a file"),
        "restore": ("backup", "Bring back a backup"),
        "migrate": ("backup", "Bring the stores up to this version's format"),
    },
}

COMMANDS = {name: entry for group in MENU.values() for name, entry in group.items()}

EVERYDAY = (
    *("init", "add", "abandon"),
    *("why", "search", "show", "list", "compile"),
    *("check", "impact", "review", "verify", "status", "integrate"),
)

EXAMPLES = (
    "waypost init",
    'waypost add decision "Retry with the same key" --at pay.py::charge --verified',
    'waypost abandon "Cache tokens per thread" --reason "Leaks across tenants"',
    "waypost why pay.py:12",
    'waypost compile "fix the retries" --at pay.py',
)
