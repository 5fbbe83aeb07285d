"""Which files have changed."""

import os

from waypost.repo.changed import changed_paths

PAY = "src/pay.py"


def test_edits_and_deletions_count_and_a_touch_does_not(shop):
    shop.write("touched.py", "x = 1\n")
    shop.write("gone.py", "")
    shop.commit()
    os.utime(shop.root / "touched.py", (1, 1))
    (shop.root / "gone.py").unlink()
    shop.replace(PAY, "range(3)", "range(4)")
    assert changed_paths(shop.open().tree) == ["gone.py", PAY]


def test_a_file_as_new_as_the_index_runs_no_filter(shop):
    shop.write(".gitattributes", "*.py filter=my.tool\n")
    shop.commit()
    ran = shop.root.parent / "ran"
    shop.git("config", "filter.my.tool.clean", f"touch '{ran.as_posix()}'; cat")
    shop.git("config", "filter.my.tool.required", "true")
    os.utime(shop.root / ".git/index", (1, 1))
    assert changed_paths(shop.open().tree) == []
    assert not ran.exists()
    shop.git("diff-files")
    assert ran.exists()
