def test_advice_does_not_fail_the_doctor_and_fix_changes_no_card(shop):
    many = ", ".join(["twin-a"] + [f"missing-{n}" for n in range(12)])
    shop.card("lost", "kind: risk\ntitle: Lost\nat: [gone.py]\ncontradicts: [twin-a]")
    shop.card("hub", f"kind: risk\ntitle: Hub\nrelated: [{many}]\ndepends-on: [long]")
    shop.card("twin-a", "kind: risk\ntitle: The gateway clock drifts at night")
    shop.card("twin-b", "kind: risk\ntitle: Gateway clock drifts at night")
    body = "## Outcome\nShort.\n## Evidence\n" + "word " * 900
    shop.card("long", "kind: decision\ntitle: Long\ndepends-on: [hub]", body)
    shop.commit()
    findings = {
        found["code"]: found["message"] for found in shop.json("doctor", "--fix")["findings"]
    }
    expected = "pin-lost contradiction dangling-link many-links duplicate oversized cycle"
    assert set(findings) == set(expected.split())
    assert 'the section "Evidence"' in findings["oversized"]
    assert shop.git("status", "--porcelain") == ""


def test_a_broken_card_fails_the_doctor(repo):
    assert "All is well." in repo.run("doctor").stdout
    repo.card("broken", "title: No kind")
    assert "fault: .waypost/cards/broken.md:1:" in repo.run("doctor", status=1).stdout


def test_a_partial_clone_is_advised_to_refetch_only_until_it_has(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.replace("src/pay.py", "range(3)", "range(4)")
    shop.commit()
    partial = shop.clone("partial", "--filter=blob:none")
    assert "--refetch" in partial.run("doctor").stdout
    partial.git("fetch", "--quiet", "--refetch", "--no-filter")
    assert "--refetch" not in partial.run("doctor").stdout
