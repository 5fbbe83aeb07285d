import pytest

from waypost.privacy.secrets import redact

FILL = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
SECRETS = [
    *(prefix + FILL for prefix in ("ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-")),
    *(prefix + FILL for prefix in ("sk_live_", "AIza", "xoxb-", "npm_", "Bearer ", "password=")),
    "AKIA" + "IOSFODNN7EXAMPLE",
    f"eyJ{FILL}.{FILL}.{FILL}",
    f"postgres://app:{FILL}@db/shop",
    f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{FILL}\n-----END RSA {'PRIVATE'} KEY-----",
    f"-----BEGIN {'PRIVATE'} KEY-----\n{FILL}",
]


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:10])
def test_a_secret_is_redacted_and_its_sentence_kept(secret):
    redacted = redact(f"Use {secret} for it.")
    assert FILL not in redacted
    assert "EXAMPLE" not in redacted
    assert redacted.startswith("Use ")
    assert redacted.endswith(" for it.")
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "token = read_token2()",
        "api_key = settings.API_KEY_V2",
        "https://example.com:8080/users/@me",
        "postgres://app:${PASSWORD}@db/shop",
        "task-scheduler-runs-every-five-minutes-k3f9",
        "The bearer of bad news keeps the secret: nothing.",
        "commit 2ac89889f4cc330eabd50f295dcef02828522c69",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_no_secret_reaches_an_id_a_card_or_a_store(repo):
    secret = "ghp_" + FILL
    added = repo.run(
        "add", "risk", f"{secret} leaked", "--body", secret, "--tag", secret, "--verified"
    )
    repo.run("checkpoint", secret, "--error", secret, "--done", secret)
    repo.run("note", secret)
    repo.run("status")
    stored = b"".join(file.read_bytes() for file in repo.root.rglob("*") if file.is_file())
    assert FILL[:10].lower().encode() not in stored.lower() + added.stdout.lower().encode()


def test_a_secret_in_a_hand_written_card_is_never_shown_and_doctor_names_it(repo):
    repo.card("leak", "kind: risk\ntitle: Deploy token", "It is ghp_" + FILL)
    for command in (["show", "leak"], ["list", "--json"], ["compile", "deploy token"], ["export"]):
        assert "It is [REDACTED]" in repo.run(*command).stdout
    assert "leak.md seems to hold a secret" in repo.run("doctor").stdout
