"""Importing notes in Markdown: any file or folder, split into candidates."""

LEARNINGS = """
    # Learnings

    What we found out.

    ## Payments

    - The sandbox drops every second POST, so `src/pay.py` retries with the same key.
    - **Refunds settle overnight.** Do not poll for them in `src/gone.py`.
      The bank said so.

    ## What didn't work

    ### Caching tokens for each thread

    It leaked across tenants.

    ```sh
    # not a heading
    ```

    ## [LRN-20240102-001] correction

    **Status**: accepted

    ### Summary

    Amounts are in cents.

    ### Details

    Floats drift.

    ## Tools

    - pytest
    - ruff
"""


def found(repo):
    records = repo.json("list")["records"]
    return {r["title"]: r for r in records if r["origin"]["type"] == "import"}


def test_a_file_is_split_into_candidates_with_pins(shop):
    shop.write("LEARNINGS.md", LEARNINGS)
    assert shop.json("import", "LEARNINGS.md")["formats"] == ["markdown"]
    notes = found(shop)
    sandbox = "The sandbox drops every second POST, so src/pay.py retries with the same key"
    assert {title: (r["kind"], [p["path"] for p in r["pins"]]) for title, r in notes.items()} == {
        sandbox: ("knowledge", ["src/pay.py"]),
        "Refunds settle overnight": ("knowledge", []),
        "Caching tokens for each thread": ("deadend", []),
        "Amounts are in cents": ("knowledge", []),
        "Learnings: Tools": ("knowledge", []),
    }
    assert {record["status"] for record in notes.values()} == {"candidate"}
    assert notes["Refunds settle overnight"]["body"].endswith("`src/gone.py`. The bank said so.")
    assert notes["Caching tokens for each thread"]["body"].endswith("# not a heading\n```")

    shop.replace(
        "LEARNINGS.md", "- The sandbox", "- The bank closes on Sundays at noon.\n- The sandbox"
    )
    again = shop.json("import", "LEARNINGS.md")
    assert (again["imported"], again["known"]) == (1, 5)


def test_only_a_stated_status_is_kept(shop):
    shop.write("notes/LEARNINGS.md", LEARNINGS)
    shop.run("import", "notes", "--keep-status")
    assert shop.titles("list", "--status", "verified") == ["Amounts are in cents"]


def test_init_names_the_usual_places_and_queues_nothing(shop):
    shop.write("web/app.ts", "run()\n")
    shop.write("LEARNINGS.md", LEARNINGS)
    shop.write(".serena/memories/code_style.md", "Use four spaces in `src/pay.py`.\n")
    shop.write("memory-bank/decisionLog.md", "[2024-01-02 10:00:00] - Use a queue for refunds\n")
    shop.write("web/memory-bank/brief.md", "# The web app's start\n\nIt starts in `app.ts`.\n")
    first = shop.json("init")
    assert first["importable"] == [".serena/memories", "memory-bank", "LEARNINGS.md"]
    assert not first["adrs"] and not found(shop)

    shop.run("import", ".")
    shop.run("import", "web/memory-bank")
    notes = found(shop)
    queue = notes["Use a queue for refunds"]
    assert (queue["kind"], queue["created"]) == ("decision", "2024-01-02")
    assert (
        notes["Use four spaces in src/pay.py"]["origin"]["path"] == ".serena/memories/code_style.md"
    )
    assert notes["The web app's start"]["pins"][0]["path"] == "web/app.ts"
    assert shop.json("init")["importable"] == []


def test_what_is_not_imported_is_said(shop):
    shop.write("README.md", "# Shop\n\nIt sells.\n")
    assert "give their file or folder" in shop.error("import", ".")["message"]
    shop.write("empty.md", "# Notes\n")
    assert "only headings" in shop.error("import", "empty.md")["message"]
    shop.write("DECISIONS.md", "## D-1: Use a queue\n\nBursts.\n")
    shop.run("init")
    [skipped] = shop.json("import", "DECISIONS.md")["skipped"]
    assert "read in place" in skipped["reason"]


def test_a_file_about_one_thing_stays_one_record(repo):
    repo.write(
        "notes/db.md", "---\ndescription: Tests use a real database\n---\nMocks hid a bug.\n"
    )
    sections = ("Decision", "Rollout", "Monitoring", "Costs")
    repo.write("notes/q.md", "# Use one queue\n" + "".join(f"## {s}\n\nText.\n" for s in sections))
    titles = [record["title"] for record in repo.json("import", "notes")["records"]]
    assert titles == ["Tests use a real database", "Use one queue"]
