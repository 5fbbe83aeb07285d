"""The small payments service that `waypost demo` builds, in the versions that its story needs."""

CHARGE = """\
def charge(gateway, card, amount):
    key = card.idempotency_key(amount)
    for attempt in range(3):
        reply = gateway.post("/charges", card=card.token, amount=amount, key=key)
        if reply.ok:
            return reply
    raise TimeoutError("the gateway did not answer")
"""

WHY_OBSOLETE = "The gateway's v2 dedupes by itself."

PROPOSAL = {
    "kind": "knowledge",
    "title": "The gateway's v2 refuses a key that it has seen",
    "body": "It answers 409, even if the first try timed out. Its docs do not say so.",
    "at": ["billing.py::charge"],
    "when": ["a retried payment fails", "409 Conflict"],
}

FIRST_REFUND = """\
def refund(gateway, charge_id):
    return gateway.post('/refunds', charge=charge_id)
"""

REFUND_FIX = """\
Refund the whole amount (#214)

By default the gateway takes its fee back from the customer, so
every refund came up 30 cents short.
"""

REFUND = """\
def refund(gateway, charge_id):
    return gateway.post("/refunds", charge=charge_id, net=False)
"""

AUTH = """\
import threading


def access_token(tenant):
    return tenant.issuer.mint(scope="payments")
"""

CACHED_AUTH = """\
import threading

_local = threading.local()


def access_token(tenant):
    cached = getattr(_local, "token", None)
    if cached is None or cached.expires_in() < 30:
        cached = tenant.issuer.mint(scope="payments")
        _local.token = cached
    return cached
"""

WORKER = """\
import threading

_local = threading.local()


def worker_token(tenant):
    # Minting is slow, so keep one around.
    kept = getattr(_local, 'token', None)
    if kept is None or kept.expires_in() < 30:
        kept = tenant.issuer.mint(scope='payments')
        _local.token = kept
    return kept
"""
