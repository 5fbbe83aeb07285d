"""What one process finds, the next reuses, and nothing stale is ever served."""

import subprocess
import sys

import pytest

from support.repo import wait_for
from waypost.files import UNSTABLE, stable_stamp

CHARGE = "src/pay.py::Gateway.charge"


@pytest.fixture
def cut(shop, pinned):
    """The file's class, taken out of it after a pin was made there."""
    pinned.pin(CHARGE)
    text = shop.read("src/pay.py")
    shop.write("src/pay.py", "VERSION = 2\n")
    return text


def test_without_a_search_a_pin_that_left_is_unavailable_not_lost(cut, pinned):
    assert pinned.now(search=False) == "unavailable"
    assert pinned.now() == "lost"
    assert pinned.now(search=False) == "lost"


def test_a_move_is_remembered_through_edits_to_both_files(cut, pinned, shop):
    shop.write("gateway.py", cut)
    assert pinned.refresh_moved_pins()
    assert pinned.locator().origins("gateway.py") == {"src/pay.py"}
    shop.write("gateway.py", "import os\n" + cut.replace("range(3)", "range(4)"))
    shop.write("src/pay.py", "VERSION = 3\n")
    assert pinned.now(search=False) == "gateway.py:3-9 Gateway.charge changed"


def test_code_cut_in_one_save_and_pasted_in_another(cut, pinned, shop):
    assert pinned.refresh_moved_pins()
    shop.write("gateway.py", cut.replace("def charge", "def capture"))
    assert pinned.refresh_moved_pins(also=["gateway.py"])
    home = ["src/pay.py"]
    assert pinned.locator().new_names() == {"Gateway.capture": home, "gateway.py": home}

    shop.git("checkout", "src/pay.py")
    assert pinned.refresh_moved_pins()
    assert pinned.locator().new_names() == {}


def test_a_commit_makes_settling_look_for_lost_pins_again(cut, pinned, shop):
    pinned.refresh_moved_pins()
    shop.write("gateway.py", cut)
    shop.commit()
    assert pinned.refresh_moved_pins()
    assert pinned.locator().origins("gateway.py") == {"src/pay.py"}


def test_a_pin_that_is_removed_leaves_no_origin(cut, pinned, shop):
    shop.write("gateway.py", cut)
    pinned.refresh_moved_pins()
    pinned.pins.clear()
    assert pinned.refresh_moved_pins(version="2")
    assert pinned.locator().origins("gateway.py") == set()


def test_a_later_process_neither_relocates_nor_runs_git(cut, pinned, shop):
    shop.write("gateway.py", cut)
    wait_for(lambda: stable_stamp(shop.root / "gateway.py") != UNSTABLE)
    pinned.refresh_moved_pins()
    script = f"""if True:
        import sys
        from waypost.values.pin import Pin, Place
        from waypost.project import Project
        locator = Project.open(".").locator
        assert not locator.refresh_moved_pins(["src/pay.py"], None, "1")
        assert locator.locate({pinned.pins!r})[0].path == "gateway.py"
        print(*sys.modules)
    """
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=shop.root, text=True)
    assert {"waypost.pins.analysis.code", "subprocess", "rapidfuzz"}.isdisjoint(modules.split())
