"""Short names for long text. `hashlib` is imported late: loading OpenSSL costs a hook 4 ms."""

from _blake2 import blake2b

BLOB_CHARS = 14


def digest(content: str | bytes, size: int) -> bytes:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return blake2b(data, digest_size=size).digest()


def blob_id(content: str | bytes) -> str:
    """Text counts as UTF-8 with `\\n` line ends, which is how git mostly holds it."""
    from hashlib import sha1  # it loads OpenSSL, which a hook can mostly do without

    data = content.encode(errors="replace") if isinstance(content, str) else content
    digest = sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
    return digest.hexdigest()[:BLOB_CHARS]
