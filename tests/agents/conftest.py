import time

import pytest

from agents.stand_ins import Host, hook_command
from waypost.agents.hook import HookHandler
from waypost_server.hooks.translation import answer_json, event_of, payload_of


@pytest.fixture
def memory(shop):
    """The shop with a decision on `charge`, knowledge on `refund`, and one dead end."""
    shop.card(
        "same-key",
        """
        kind: decision
        title: Retry with the same idempotency key
        at: ["src/pay.py::Gateway.charge"]
        """,
        "A fresh key on each retry charged customers twice.",
    )
    shop.card(
        "slow-refunds",
        """
        kind: knowledge
        title: Refunds settle overnight
        at: ["src/pay.py::Gateway.refund"]
        """,
    )
    shop.card(
        "no-pickle",
        """
        kind: deadend
        title: Pickled sessions
        patterns: ["pickle.loads($X)"]
        errors: ["UnpicklingError: invalid load key"]
        """,
        "A forged cookie ran code.",
    )
    project = shop.open()
    project.lifecycle.verify(project.catalog.all())
    shop.commit("Remember")
    return shop


@pytest.fixture
def quick(memory):
    """Makes a host whose hooks run in this process, for tests of the rules alone."""

    def make(host, *args, repo=memory, **extra):
        class Quick(host):
            def run(self, data):
                payload = payload_of(data)
                event = event_of(self.name, payload)
                if event is None:
                    return b""
                rules = HookHandler(self.repo.open(), event, time.monotonic() + 600)
                answer = rules.answer()
                assert rules.troubles == []
                return answer_json(self.name, payload, answer)

        return Quick(repo, *args, **extra)

    return make


@pytest.fixture
def patient_hooks(monkeypatch):
    """The real command with a longer deadline, so that a busy machine cannot silence it."""
    monkeypatch.setattr(Host, "command", hook_command("entry.DEADLINE_SECONDS = 60"))
