"""JetBrains IDEs speak LSP through Eclipse LSP4J. This drives the template's command with it."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

TEMPLATE = Path(__file__).parents[2] / "editors/jetbrains/template.json"
JARS = ("org.eclipse.lsp4j_*", "org.eclipse.lsp4j.jsonrpc_*", "com.google.gson_*")


def test_a_java_client_sees_opens_judges_and_compiles(shop, installed):
    retry = shop.add("decision", "Retry with the same key", "--at", "src/pay.py::Gateway.charge")
    shop.add("knowledge", "Refunds take a day", "--at", "src/pay.py:10")
    shop.write("old.py", "def lookup(table, key):\n    return table.rows[key].value\n")
    shop.add("risk", "Result<Key> hides __init__", "--at", "old.py::lookup")
    shop.commit()
    shop.git("rm", "--quiet", "old.py")
    shop.replace("src/pay.py", ", key=key", "")
    plugins = installed("jdtls/libexec/jdtls/plugins")
    class_path = os.pathsep.join(str(jar) for name in JARS for jar in plugins.glob(name))
    java = shutil.which("java", path=installed("jdtls/bin")) or "java"
    command = shlex.split(json.loads(TEMPLATE.read_text())["programArgs"]["default"])

    done = subprocess.run(
        [java, "-cp", class_path, Path(__file__).with_name("JavaClient.java"), *command],
        cwd=shop.root,
        env=os.environ | {"TEMPLATE": str(TEMPLATE.parent)},
        capture_output=True,
        text=True,
        timeout=300,
    )

    assert done.returncode == 0, done.stderr
    assert "WARNING" not in done.stderr, "LSP4J warns of every message that it cannot read"
    assert done.stdout.splitlines() == [
        "diagnostic Knowledge: Refunds take a day.",
        "lens 2 Needs review ? Decision: Retry with the same key",
        "lens 10 Knowledge: Refunds take a day",
        "hover **Decision: Retry with the same key**",
        "asked [See what changed, Still true, Retire, Edit]",
        'told Confirmed the decision "Retry with the same key".',
        "lens 2 Decision: Retry with the same key",
        "lens 10 Knowledge: Refunds take a day",
        f"opened {retry}.md at 1",
        "at a caret 0",
        "opened new-decision-1.md at 3",
        "opened browse.md at 1",
        "opened task.md at 1",
        r'told Moved the pin of the risk "Result\<Key\> hides \_\_init\_\_".'
        " It is now at src/pay.py::Gateway.refund.",
        "told Waypost's inbox is empty.",
        f"compiled {retry} within 900",
        "symbol Knowledge: Refunds take a day",
        "exit 0",
    ]
