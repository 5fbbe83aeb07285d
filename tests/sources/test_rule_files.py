"""Agents' rule files are found as their own hosts find them."""

import pytest

from waypost.context.rule_files import quotable_files, rule_files


def rule(frontmatter):
    return f"---\n{frontmatter}\n---\nA rule.\n"


@pytest.mark.parametrize(
    ("file", "text", "governed", "free"),
    [
        (".claude/CLAUDE.md", "A rule.", "a.py", None),
        (".claude/rules/deep/all.md", "A rule.", "a.py", None),
        (
            ".claude/rules/a.md",
            rule('paths:\n  - "{src,lib}/**/*.{ts,tsx}"'),
            "lib/a/b.tsx",
            "b.ts",
        ),
        (".claude/rules/a.md", rule('paths: ["*.md"]'), "a.md", "docs/a.md"),
        ("web/.claude/rules/a.md", rule("paths: src/**"), "web/src/a.ts", "src/a.ts"),
        ("web/.cursor/rules/a.mdc", rule("globs: **/*.tsx"), "web/src/a.tsx", "api/a.tsx"),
        ("web/.cursor/rules/a.mdc", rule("globs:\nalwaysApply: true"), "web/a.css", "a.css"),
        (".cursor/rules/a.mdc", rule("globs: *.go, app/[id]/**"), "app/[id]/a.ts", "app/a.ts"),
        (".cursor/rules/a.mdc", rule("globs: *.ts,!*.test.ts"), "a/b.ts", "a/b.test.ts"),
        (".github/copilot-instructions.md", "A rule.", "a.py", None),
        (
            ".github/instructions/a/b.instructions.md",
            rule('applyTo: "**/*.ts,my docs/**"'),
            "my docs/a",
            "a",
        ),
    ],
)
def test_a_rule_governs_only_its_own_paths(shop, file, text, governed, free):
    shop.write(file, text.replace("\n", "\r\n").encode("utf-8-sig"))
    shop.write(".github/instructions/notes.md", rule('applyTo: "**"'))
    tree = shop.open().tree

    assert rule_files(tree, [governed]) == (file,)
    assert not free or quotable_files(tree, [free]) == []


def test_imports_are_followed_but_never_out_of_the_root_or_into_what_is_ignored(shop):
    shop.write(
        ".claude/CLAUDE.md",
        "See @../docs/1.md, not `@../code.md` or kim@../code.md.\n\n```\n@../code.md\n```\n"
        "@../../outside.md @../link.md @../mine.md @../alias.md @~/home.md @../package.json\n",
    )
    for number in range(1, 6):
        shop.write(f"docs/{number}.md", f"@{number + 1}.md @../.claude/CLAUDE.md")
    for name in ("code.md", "../outside.md", "mine.md", "package.json"):
        shop.write(name, "Not a rule.")
    shop.write("AGENTS.md", "@code.md")
    shop.write(".gitignore", "mine.md\n")
    (shop.root / "link.md").symlink_to("../outside.md")
    (shop.root / "alias.md").symlink_to("mine.md")

    imported = [f"docs/{number}.md" for number in range(1, 5)]
    assert quotable_files(shop.open().tree, []) == ["AGENTS.md", ".claude/CLAUDE.md", *imported]
