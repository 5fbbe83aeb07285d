"""A search follows what has moved, and is repeated only for a reason."""

from support.charge import CHARGE
from waypost.project import Project

RENDER = """\
def {name}(source, **context):
    ctx = app_ctx.current()
    template = ctx.app.jinja_env.from_string(source)
    return {last}(ctx, template, context)
"""
SHORT, SIBLING = (
    RENDER.format(name="render", last="draw"),
    RENDER.format(name="stream", last="pour"),
)


def searched(pinned):
    """How many pins a new process would look for."""
    totals = [0]
    project = Project.open(pinned.repo.root, progress=lambda _what, _done, n: totals.append(n))
    project.locator.locate(pinned.pins)
    return max(totals)


def test_a_short_function_is_followed_past_its_sibling_when_renamed_and_moved(pinned, repo):
    pinned.pin("views.py::render", {"views.py": f"{SHORT}\n\n{SIBLING}", "helpers.py": CHARGE})
    repo.write("views.py", SIBLING)
    repo.write("helpers.py", f"{CHARGE}\n\n{SHORT.replace('render', 'page')}")
    assert pinned.everywhere() == "helpers.py:14-17 page intact"


def test_a_copy_under_another_name_that_was_always_there_is_not_the_code(pinned, repo):
    copy = SHORT.replace("render", "page")
    pinned.pin("views.py::render", {"views.py": f"{SHORT}\n\n{SIBLING}", "helpers.py": copy})
    repo.write("views.py", SIBLING)
    repo.write("helpers.py", f"{copy}\n\n{CHARGE}")
    assert pinned.now() == "lost"


def test_pins_follow_a_renamed_folder_and_not_an_old_namesake(pinned, repo):
    files = {"src/a/pay.py": CHARGE, "src/b/pay.py": CHARGE, "old/a/pay.py": CHARGE}
    pinned.pin("src/a/pay.py::charge", files)
    pinned.pin("src/b/pay.py")
    repo.git("mv", "src", "lib")
    repo.write("lib/a/pay.py", f"import lib\n{CHARGE}")
    assert searched(pinned) == 2
    assert pinned.now() == "lib/a/pay.py:2-12 charge intact, lib/b/pay.py intact"


def test_a_lost_pin_is_looked_for_again_only_in_new_lines(pinned, repo):
    words = "# " + " ".join(CHARGE.split()) + "\n"
    pinned.pin("pay.py::charge", {"pay.py": CHARGE, "notes.py": words})
    repo.write("pay.py", "X = 1\n")
    repo.commit()
    assert pinned.now() == "lost"
    repo.write("notes.py", f"{words}Y = 2\n")
    repo.commit()
    assert searched(pinned) == 0
    repo.write("notes.py", words + CHARGE)
    assert pinned.now() == "notes.py:2-12 charge intact"
