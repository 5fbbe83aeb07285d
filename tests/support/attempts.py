"""An attempt at caching tokens, and ways to ask whether Waypost recognises it."""

from textwrap import dedent

from waypost.text.source import SourceText

PLAIN = """\
import time


def token_for(tenant):
    return issuer.fetch(tenant)


def revoke(tenant):
    issuer.revoke(tenant)
"""
CACHING = """\
    cached = getattr(LOCAL, "token", None)
    if cached is not None and cached.expires > time.time():
        metrics.count(f"hit:{cached}")
        return cached
    fresh = issuer.fetch(tenant, lifetime=TOKEN_SECONDS)
    LOCAL.token = fresh
    log.debug("fetched a token", extra={"id": fresh.id})
    return fresh
"""
CACHED = PLAIN.replace("    return issuer.fetch(tenant)\n", CACHING)
PASTED = f"def credentials(tenant):\n{CACHING}"
TITLE, REASON = "Cache tokens per thread", "Leaks across tenants"


def scan(repo, path, text, before=None):
    """The lines that warn in an unsaved buffer."""
    old = None if before is None else SourceText(path, before)
    found = repo.open().guard.scan(SourceText(path, dedent(text)), old)
    return [(finding.start, finding.end) for finding in found]


def checker(repo):
    return repo.open().checker


def places(checked):
    return [f"{finding.path}:{finding.start}" for finding in checked.findings]
