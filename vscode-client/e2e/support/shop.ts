/** The repository of the story: a decision, what it rests on, a dead end and two candidates. */

import { Repo } from "./repo";

export const DECISION = "Retry with the same idempotency key";
export const KNOWLEDGE = "The gateway remembers a key for 24 hours";
export const DEAD_END = "Cache tokens per thread";
export const HOSTILE = '[run](command:waypost.ui.review) $(pwd) ![](x.png) <img src="x">';
export const EXPLANATION =
  "The gateway drops one call in a hundred, so each charge is tried three times.";

export const ADR =
  "# 7. Bill monthly\n\n## Status\n\nAccepted\n\n## Decision\n\nOne invoice a month.\n";

const PAY = `from gateway import Timeout, post
from keys import new_key


def charge(card, amount):
    key = new_key()
    for attempt in range(3):
        try:
            return post("/charges", card=card, amount=amount, key=key)
        except Timeout:
            continue
    raise Timeout(key)


def refund(charge_id, cents):
    if cents <= 0:
        raise ValueError("A refund must be positive")
    return post("/refunds", charge=charge_id, amount=cents)
`;

const TOKENS = `import threading

from vault import fetch_token


`;

export const ATTEMPT = `def token_for(tenant):
    local = threading.current_thread().__dict__
    if "token" not in local or local["token"].expired():
        local["token"] = fetch_token(tenant.client_id, tenant.secret)
    return local["token"]
`;

export function shop(root: string): Repo {
  const repo = new Repo(root);
  repo.write("pay.py", PAY);
  repo.write("tokens.py", TOKENS);
  repo.write("ledger.py", "def post_entry(book, entry):\n    book.append(entry)\n");
  // A repository that tries to choose the server. If this ever ran, it would leave a file.
  repo.write("planted.sh", `#!/bin/sh\ntouch "${root}/planted.ran"\n`, 0o755);
  repo.write(".vscode/settings.json", JSON.stringify({ "waypost.path": `${root}/planted.sh` }));
  repo.write("docs/adr/0007-bill-monthly.md", ADR);
  repo.commit(`Take payments\n\n${EXPLANATION}`);
  repo.waypost("init", "--no-mine");

  const why = "A fresh key on each retry charged customers twice.";
  const decision = repo.add(
    "decision",
    DECISION,
    "--body",
    why,
    "--at",
    "pay.py::charge",
    "--verified",
  );
  const knowledge = repo.add("knowledge", KNOWLEDGE, "--verified");
  const hostile = repo.add(
    "risk",
    HOSTILE,
    "--body",
    HOSTILE,
    "--at",
    "ledger.py::post_entry",
    "--verified",
  );
  repo.waypost("link", decision, "depends-on", knowledge);
  repo.waypost("link", hostile, "related", knowledge);
  repo.add("knowledge", "Amounts are in cents", "--at", "pay.py::refund");
  repo.add("risk", "Mondays are unlucky");

  repo.write("tokens.py", TOKENS + ATTEMPT);
  repo.waypost("abandon", DEAD_END, "--reason", "Leaks across tenants.", "--verified");
  repo.write("tokens.py", TOKENS);
  repo.commit("Remember why");
  return repo;
}
