"""What git knows of cards that are not on disk: those left out, and those that were withdrawn."""

from contextlib import suppress

from waypost.errors import notice
from waypost.layout import CARDS, FOLDER, card_id
from waypost.records.card.files import CardFile, parse_card
from waypost.records.index.merges import CardsAt, projects_main_line
from waypost.repo.blobs import committed
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.file_log import logged_commit
from waypost.repo.git.gone import deleted_files
from waypost.repo.git.grep import files_with
from waypost.repo.git.refs import MAINLINES, tips
from waypost.repo.git.sparse import SPARSE, LeftOut, checkout_hint, left_out
from waypost.store.journal import timestamp
from waypost.values.record import WITHDRAWN, Problem, Status

_YEAR = 365 * 86_400


def left_out_cards(git: Git) -> LeftOut:
    return LeftOut(git, {p: blob for p, blob in left_out(git, CARDS).items() if card_id(p)})


def read_left_out(cards: LeftOut, path: str) -> CardFile:
    if (data := cards.read(path)) is None:
        cause = notice(f"It is {SPARSE}, and this clone has not fetched it.", checkout_hint(FOLDER))
        return CardFile(path, None, problem=Problem(path, 1, str(cause), fatal=False))
    return parse_card(path, data)


def withdrawals(git: Git, since: str) -> dict[str, tuple[str, str]]:
    """By id, the status and reason of each card that HEAD or the main line withdrew or deleted.

    The journal still has such a record as its author left it. Its first event was at `since`.
    """
    found: dict[str, tuple[str, str]] = {}
    with suppress(GitError):
        merged = projects_main_line(git).tip
        for tip in reversed(tips(git, "HEAD", *filter(None, [merged]), *MAINLINES)):
            found |= _withdrawn_at(git, tip, since, is_main_line=tip == merged)
    return found


def _withdrawn_at(
    git: Git, tip: str, since: str, *, is_main_line: bool
) -> dict[str, tuple[str, str]]:
    found = {}
    start = min(since, timestamp(logged_commit(git, tip).commit.time - _YEAR))
    at_tip = CardsAt(git, tip)
    for path, commit in deleted_files(git, tip, CARDS, start).items():
        if card_id(path) not in at_tip.blobs:  # it may have moved to another folder
            found[path] = (str(Status.RETIRED), f"Its card was deleted in {commit[:10]}")
    suspects = {path for status in WITHDRAWN for path in files_with(git, tip, [status], CARDS)}
    files = (parse_card(path, data) for path, data in committed(git, tip, suspects).items())
    cards = {file.path: file.card.record for file in files if file.card}
    for path, card in cards.items():
        status = at_tip.status_given(card, card) if is_main_line else card.status
        if status in WITHDRAWN:
            found[path] = (str(status), card.status_reason)
    return {id: withdrawal for path, withdrawal in found.items() if (id := card_id(path))}
