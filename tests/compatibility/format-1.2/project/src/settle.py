def settle(batch):
    for attempt in range(1, 3):
        if batch.send():
            return True
    return False
