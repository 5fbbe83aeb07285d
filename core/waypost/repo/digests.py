"""Short names for long text. `hashlib` would load OpenSSL, which is 4 ms of a hook's time."""

from _blake2 import blake2b


def digest(content: str | bytes, size: int) -> bytes:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return blake2b(data, digest_size=size).digest()
