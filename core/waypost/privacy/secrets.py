"""Redact secrets before text is stored, and again before it is shown."""

import re

REDACTED = "[REDACTED]"

_START = r"(?<![A-Za-z0-9])"
_KEY_LABEL = r"[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"

# Each rule is a hint and a pattern. A pattern is compiled only when its hint is in the lowered
# text, so clean text costs a hook nothing. Group 1 is kept; the rest of the match is the secret.
_RULES: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("private key",),
        rf"()-----BEGIN {_KEY_LABEL}"
        rf"(?:(?:(?!-----)[\s\S])*+-----END {_KEY_LABEL}|(?:\s+[A-Za-z0-9+/=]{{16,}})*)",
    ),
    (("://",), r"(://[^\s/:@]{0,200}:)(?![$<{\[]|\d+[/?#])[^\s/]{1,200}(?=@)"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), rf"(){_START}gh[pousr]_[A-Za-z0-9]{{20,}}"),
    (("github_pat_",), r"()github_pat_\w{20,}"),
    (("glpat-",), r"()glpat-[\w-]{20,}"),
    (("sk-",), r"()(?<![\w-])sk-(?:(?:ant|proj)-[\w-]{16,}|(?=[\w-]{0,60}[A-Z\d])[\w-]{20,})"),
    (("k_live_", "k_test_"), rf"(){_START}[sr]k_(?:live|test)_[A-Za-z0-9]{{16,}}"),
    (("whsec_",), r"()whsec_[A-Za-z0-9+/=]{20,}"),
    (("akia", "asia"), rf"(){_START}A[KS]IA[A-Z0-9]{{16}}(?![A-Za-z0-9])"),
    (("aiza",), r"()AIza[\w-]{30,}"),
    (("ya29.",), r"()ya29\.[\w-]{20,}"),
    (("xox", "xapp-"), r"()(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    (("hooks.slack.com",), r"(hooks\.slack\.com/services/)[\w/]{20,}"),
    (("npm_", "hf_"), rf"(){_START}(?:npm|hf)_[A-Za-z0-9]{{30,}}"),
    (("pypi-",), r"()pypi-AgE[\w-]{30,}"),
    (("sg.",), rf"(){_START}SG\.[\w-]{{16,}}\.[\w-]{{16,}}"),
    (("eyj",), r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    (("bearer ",), r"(?i)(\bbearer )(?=[\w.~+/-]{0,80}\d)[\w.~+/-]{20,}=*"),
    (("authorization",), r"(?i)(authorization[\"']?: *[\"']?basic )[A-Za-z0-9+/]{12,}=*"),
    (
        ("passw", "secret", "token", "key"),
        # An assigned value counts when it has a digit: `token = read_token()` is code.
        r"(?i)((?:passw(?:or)?d|secret|token|(?:api|access|secret|account)[_-]?key)"
        r"[\"']? {0,3}[:=] {0,3}[\"']?)"
        r"(?=[\w+/=!@#%^*-]{0,80}\d)(?=\d{0,80}[a-z])[\w+/=!@#%^*-]{8,}+(?![(\[]|\.\w)",
    ),
)


def redact(text: str) -> str:
    """Replace each token, private key and password with a marker. Idempotent."""
    lowered = text.lower()
    for hints, pattern in _RULES:
        for hint in hints:
            if hint in lowered:
                text = re.sub(pattern, rf"\g<1>{REDACTED}", text)
                break
    return text
