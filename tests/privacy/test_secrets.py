import pytest

from support.secret_table import FILL, ORDINARY, SECRETS
from waypost.privacy.secrets import REDACTED, redact, redact_file


@pytest.mark.parametrize(("text", "secret"), SECRETS, ids=lambda text: text[:24])
def test_a_secret_is_redacted_and_its_sentence_kept(text, secret):
    redacted = redact(f"Use {text} for it.")
    assert secret not in redacted
    assert redacted.startswith("Use ")
    assert redacted.endswith(" for it.")
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", ORDINARY)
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


def test_a_write_says_what_it_removed_and_nothing_of_what_it_left(repo):
    repo.card("leak", "kind: risk\ntitle: Deploy", "It is ghp_" + FILL)
    row = f'{{"kind": "risk", "title": "ghp_{FILL}"}}'
    assert "warnings" not in repo.json("edit", "leak", "--tag", "x")
    for command in (
        ["add", "risk", "T", "--body", "-"],
        ["edit", "leak", "--title", row],
        ["retire", "leak", "--reason", row],
        ["note", row],
        ["import", "-"],
    ):
        assert "Redacted what looks like a GitHub token" in repo.run(*command, stdin=row).stderr


@pytest.mark.timeout(60)
@pytest.mark.parametrize("unit", ["password=", "secret=a.b_", "sk-", " sk-a", "://a:@"])
def test_a_card_of_near_misses_is_searched_in_linear_time(unit):
    once = redact(unit * (250_000 // len(unit)))
    assert once.startswith(unit[:3])


def test_a_file_keeps_its_lines_and_a_plain_word_is_a_password_only_in_settings():
    text = (
        f"a: 1\n-----BEGIN PRIVATE KEY-----\n{FILL}\n-----END PRIVATE KEY-----\npassword: swordfish"
    )
    assert redact_file("a.yml", text).split("\n") == [
        "a: 1",
        *[REDACTED] * 3,
        f"password: {REDACTED}",
    ]
    assert redact_file("a.ts", text).endswith("\npassword: swordfish")
