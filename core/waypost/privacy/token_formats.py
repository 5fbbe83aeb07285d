"""Tokens that are known by their own shape, wherever they stand."""

import re
from collections.abc import Iterator

Found = tuple[int, int, str]  # its start, its end, and what it is

# Each is followed by at least 16 characters that are not words.
_PREFIXES = {
    "a GitHub token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
    "a GitLab token": "glpat- glrt- gldt- glptt- glcbt- glft- gloas- glsoat- glimt- glagent-",
    "a Google key": "AIza GOCSPX- ya29. 1//0",
    "a Stripe key": "sk_live_ sk_test_ rk_live_ rk_test_ whsec_",
    "a Slack token": "xoxa- xoxb- xoxc- xoxe- xoxe. xoxp- xoxr- xoxs- xapp-",
    "a model provider's key": "sk- gsk_ xai- pplx- r8_ hf_ nvapi- csk- tvly- pcsk_ lsv2_ ABSK",
    "a registry's token": "npm_ pypi-Ag rubygems_ dckr_pat_ dckr_oat_ CLOJARS_ AKCp cmVmdGtu",
    "a secret manager's token": "hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. ops_ AGE-SECRET-KEY-",
    "a cloud provider's token": (
        "dop_v1_ doo_v1_ dor_v1_ nfp_ fo1_ fm2_ vcp_ HRKU- rnd_ pul- tskey- sbp_ sb_secret_ dapi"
        " pscale_tkn_ pscale_pw_ pscale_oauth_ LTAI"
    ),
    "a service's token": (
        "lin_api_ lin_oauth_ ntn_ secret_ ATATT ATCTT ATBB SG. shpat_ shpss_ shpca_ shppa_ sq0atp-"
        " sq0csp- EAAA PMAK- figd_ sntrys_ sntryu_ glsa_ glc_ NRAK- NRII- xkeysib- CCIPAT_ bkua_"
        " squ_ sqp_ sqa_ sgp_ phx_ re_ pat-na1- pat-eu1- sl.B sl.u. CFPAT- dt0c01."
    ),
}
_KINDS = {prefix: what for what, prefixes in _PREFIXES.items() for prefix in prefixes.split()}
_BODY = r"[\w-]{2,}+(?:[.+/=][\w+/=-]{8,}+)*=*"
_SHORTEST_BODY = 16
# A value this long that is no secret is not searched again inside, which would take quadratic time.
LONG_VALUE = 100

# A hint, what it is, and a pattern whose group is the secret.
_SHAPES = (
    ("IA", "an AWS key", r"(?<![A-Za-z0-9])(A[KS]IA[A-Z0-9]{16})(?![A-Za-z0-9])"),
    ("xox", "a Slack token", r"\b(xox[a-s]-\d[A-Za-z0-9-]{10,})"),
    ("eyJ", "a JSON web token", r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})"),
    ("hooks.slack.com", "a webhook's secret", r"hooks\.slack\.com/[a-z]+/([\w/]{20,})"),
    ("/api/webhooks/", "a webhook's secret", r"/api/webhooks/\d+/([\w-]{30,})"),
    ("sig=", "a signature in a URL", r"[?&]sig=([\w%+/=]{30,})"),
    ("Signature=", "a signature in a URL", r"[?&-]Signature=([\w%+/=~-]{26,})"),
    (":AA", "a Telegram token", r"(?<!\d)(\d{8,10}:AA[\w-]{30,})"),
    ("SK", "a Twilio key", r"\b(SK[0-9a-f]{32})\b"),
    ("key-", "a Mailgun key", r"\b(key-[0-9a-z]{32})\b"),
    ("-us", "a Mailchimp key", r"\b([0-9a-f]{32}-us\d\d?)\b"),
    (".atlasv1.", "a Terraform token", r"\b(\w{14}\.atlasv1\.[\w=-]{30,})"),
    ("Q~", "an Azure secret", r"(?<![\w~.-])([\w~.]{3}\dQ~[\w~.-]{31,})"),
    ("pat", "an Airtable token", r"\b(pat[A-Za-z0-9]{14}\.[0-9a-f]{64})\b"),
    (".G", "a Discord token", r"\b([MNO][A-Za-z0-9]{23,25}\.G[\w-]{5}\.[\w-]{27,})"),
)

# One word of an identifier, in any style of writing it.
NAME_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
# Names of types, encodings and algorithms, whose digits are no sign of chance.
_TECHNICAL = (
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:"
    r"(?:u?int|float|bytes)_?(?:8|16|32|64|128|256)|base_?(?:16|32|36|58|62|64|85)|utf_?(?:8|16|32)"
    r"|(?:sha|aes|[hre]s|secp)_?(?:1|2|3|128|192|224|256|384|512|521)|rsa_?(?:1024|2048|3072|4096)"
    r"|(?:oauth|argon|pbkdf|md|ipv)_?[1-6]|ed_?(?:25519|448)|pkcs_?(?:[1578]|1[125])|win(?:32|64)"
    r")(?![\da-z])|"
    r"(?:(?<![a-z\d])(?:[uif](?:8|16|32|64)|v\d|[xX]509|[sS]3|k8s)|V\d)(?![\da-z])"
)
_LONGEST_WORD = 20


def tokens_in(text: str) -> Iterator[Found]:
    for prefix in [p for p in _KINDS if p[0] in text and p in text]:  # a letter is found faster
        what, end = _KINDS[prefix], 0
        while (start := text.find(prefix, end)) >= 0:
            end = start + len(prefix)
            before = text[start - 1 : start]
            if not (before.isascii() and before.isalnum()) and (
                body := re.compile(_BODY).match(text, end)
            ):
                own = re.split("/[a-z]+/", body[0])[0]  # and not the rest of a URL
                if len(own) >= _SHORTEST_BODY and is_opaque(own):
                    yield start, (end := body.end()), what
                elif len(body[0]) > LONG_VALUE:
                    end = body.end()
    for hint, what, pattern in _SHAPES:
        if hint in text:
            yield from ((*found.span(1), what) for found in re.finditer(pattern, text))


def is_opaque(value: str) -> bool:
    """Whether it looks made by chance, and not of words as an identifier or a branch's name is."""
    if re.search(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value):
        return True
    runs = re.findall(r"[A-Za-z0-9]+", without_terms(value))
    words = [word for run in runs for word in re.findall(NAME_PART, run)]
    if max(map(len, words), default=0) > _LONGEST_WORD:
        return True
    mixed = [run for run in runs if not run.isalpha() and not run.isdigit()]
    if max(map(len, mixed), default=0) >= _SHORTEST_BODY:
        return True
    switches = len(words) - len(runs)
    return switches >= max(4, len(value) / (5 if mixed else 3))


def without_terms(value: str) -> str:
    return re.sub(_TECHNICAL, "_", value)
