import pytest

from support.lsp import PAGES, becomes


@pytest.fixture
def editor(start, shop):
    editor = start(shop, options=PAGES)
    editor.answers = ["Fix __init__ of <order>", "Half done", "Add jitter"]
    editor.command("internal.checkpoint", show=True)
    return editor


def test_resume_shows_words_as_they_were_typed(editor):
    assert editor.messages() == ['Saved "Fix __init__ of <order>" on main.']
    page = editor.page("task")

    assert "<h1>Fix <code>__init__</code> of <code>&lt;order&gt;</code></h1>" in page["html"]
    assert "\\" not in page["markdown"]


def test_a_checkpoint_claims_to_be_saved_only_when_it_was(editor, shop):
    editor.answers = ["Half done", ""] * 2

    editor.command("internal.checkpoint", show=True)
    assert editor.messages()[-1].startswith("Nothing changed")

    shop.commit("More work")
    editor.command("internal.checkpoint", show=True)
    assert editor.messages()[-1].startswith("Saved ")
    assert shop.json("resume")["since"]["commits"] == []


def test_ticking_a_step_keeps_what_has_changed_since(editor, shop):
    shop.write("new.py", "x = 1\n")
    shop.commit("Add a file")
    before = shop.json("resume")

    assert '<input type="checkbox"' in editor.page("task")["html"]
    editor.press(editor.page("task"), "Tick")

    after = shop.json("resume")
    assert (after["task"]["done"], after["task"]["pending"]) == (["Add jitter"], [])
    assert after["since"] == before["since"]
    assert after["since"]["files"] == ["new.py"]


def test_steps_are_edited_as_a_checklist(editor, shop):
    editor.press(editor.page("task"), "Edit")
    draft = editor.draft()

    draft.write_text(
        draft.read_text().replace("[ ] Add jitter", "[x] Add noise") + "- [ ] Test\nHm"
    )

    becomes(lambda: shop.json("resume")["task"]["pending"], ["Test"])
    task = shop.json("resume")["task"]
    assert (task["done"], task["progress"]) == (["Add noise"], "Half done\n\nHm")


def test_a_new_task_starts_clean_and_each_can_be_closed(editor, shop):
    editor.press(editor.page("task"), "New task")
    editor.draft().write_text("# Speed up refunds\n")
    becomes(lambda: shop.json("resume")["task"]["title"], "Speed up refunds")
    resumed = shop.json("resume")
    assert (resumed["task"]["pending"], resumed["task"]["progress"]) == ([], "")
    assert [task["pending"] for task in resumed["other_tasks"]] == [["Add jitter"]]

    for _ in range(2):
        editor.press(editor.page("task"), "Close task")

    assert shop.json("resume")["task"] is None


def test_a_task_is_corrected_as_it_was_typed(editor, shop):
    def task(*fields):
        return [shop.json("resume")["task"][field] for field in fields]

    editor.press(editor.page("task"), "Edit")
    steps = "- [x] Add jitter\n- [ ] Run tests\n- [ ] Fix imports\n- [ ] Run tests\n"
    editor.draft().write_text(f"# Retry\n\nHalf done\n\n{steps}")
    becomes(lambda: task("pending"), [["Run tests", "Fix imports", "Run tests"]])

    [row] = editor.command("internal.tasks")
    editor.run(row["steps"][3]["tick"])
    assert task("done", "pending") == [["Add jitter", "Run tests"], ["Run tests", "Fix imports"]]
    editor.press(editor.offered(), "Undo")
    assert task("done", "pending") == [["Add jitter"], ["Run tests", "Fix imports", "Run tests"]]

    editor.answers = ["", "Add jitter"]
    editor.command("internal.checkpoint", show=True)
    assert task("progress", "done") == ["", []]
    assert task("pending")[0][-1] == "Add jitter"


def test_closing_a_task_is_undone_with_what_had_changed_since(editor, shop):
    shop.write("new.py", "x = 1\n")
    shop.commit("Add a file")
    before = shop.json("resume")

    editor.press(editor.page("task"), "Close task")
    editor.command("internal.undo")

    assert shop.json("resume") == before
