"""A function long enough for one edit to be a small part of it."""

CHARGE = '''\
def charge(card, amount):
    """Take the money."""
    key = make_key(card, amount)
    log.info("starting", extra={"customer": card.owner, "region": card.region})
    metrics.count("payments", tags=[card.brand, card.country, card.currency])
    for attempt in range(3):
        reply = gateway.post(card, amount, token=key, verify=True)
        if reply.ok:
            audit.write(card.owner, amount, reply.id, reply.fee, clock.now())
            return Receipt(reply.id, amount, reply.fee, card.currency)
    raise Declined(card.owner, reply.reason, reply.code)
'''
