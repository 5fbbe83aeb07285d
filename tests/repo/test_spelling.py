import os

from waypost.values.pin import Place


def test_on_a_disk_that_ignores_case_a_pin_has_the_true_spelling(shop, monkeypatch):
    """Links stand in for such a disk: they open under other spellings, and are never listed."""
    for link, target in (("SRC", "src"), ("src/Pay.py", "pay.py")):
        if not (shop.root / link).exists():
            (shop.root / link).symlink_to(target)
    listdir, lexists = os.listdir, os.path.lexists
    monkeypatch.setattr(
        os, "listdir", lambda at: [n for n in listdir(at) if not os.path.islink(at / n)]
    )
    monkeypatch.setattr(
        os.path, "lexists", lambda at: lexists(shop.root / os.path.relpath(at, shop.root).lower())
    )
    pin = shop.open().editor.capture(Place("SRC/Pay.py", "Gateway.charge"))
    assert pin.place == Place("src/pay.py", "Gateway.charge")
