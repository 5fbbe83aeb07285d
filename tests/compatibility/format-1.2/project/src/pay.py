def charge(gateway, card, amount):
    key = card.idempotency_key(amount)
    for attempt in range(3):
        reply = gateway.post("/charges", card=card.token, amount=amount, key=key)
        if reply.ok:
            return reply
    raise TimeoutError("the gateway did not answer")


def refund(gateway, charge_id):
    return gateway.post("/refunds", charge=charge_id)
