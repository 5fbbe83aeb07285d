"""Adding to an answer from git what its commits' pull requests say."""

import re
from collections.abc import Iterator

from waypost.history.forge.access import ForgeError
from waypost.history.forge.github import Comment, Described, GitHub
from waypost.history.forge.passages import passages_on
from waypost.history.quoting import quotes_from
from waypost.history.subject import Subject
from waypost.values.history import History, PastCommit, Pull, Quotation

_MOST_PASSAGES = 3
# Git has a description already if it has this share of its words.
_KNOWN_SHARE = 0.9


def with_pulls(history: History, subject: Subject, github: GitHub) -> History:
    """Descriptions are read first. Of several commits of one pull request, the best quotes it."""
    pulls: dict[str, Described] = {}
    comments: dict[str, list[Comment]] = {}
    try:
        for past in history.commits:
            if pull := github.pull_of(past.commit, past.pull):
                pulls[past.commit] = pull
        for url, pull in {pull.url: pull for pull in pulls.values()}.items():
            comments.setdefault(url, []).extend(github.comments(pull))
    except ForgeError as error:
        history = unread(history, error)
    # A pull request that changed only the lines around shares their words by chance.
    own = {pulls[p.commit].url for p in history.commits if p.commit in pulls and not p.nearby}
    found = (
        (scored, url)
        for url, said in comments.items()
        for scored in passages_on(subject, said)
        if url in own or scored.is_on_the_lines
    )
    best = sorted(found, key=lambda pair: -pair[0].score)[:_MOST_PASSAGES]
    commits, quoted = [], set()
    for past in history.commits:
        if pull := pulls.get(past.commit):
            shown = Pull(pull.number, pull.url, pull.title)
            if pull.url not in quoted:
                shown = shown._replace(
                    description=_news(quotes_from(pull.body, subject.words)[0], past),
                    passages=tuple(scored.passage for scored, url in best if url == pull.url),
                )
            quoted.add(pull.url)
            past = past._replace(pull=shown)
        commits.append(past)
    return history._replace(commits=tuple(commits))


def unread(history: History, error: ForgeError) -> History:
    return history._replace(
        forge_note=f"Not every pull request could be read. {error}", is_complete=False
    )


def quotations(history: History) -> Iterator[tuple[str, Quotation]]:
    """What a record would take from each description and passage, by its address."""
    for past in history.commits:
        if pull := past.pull:
            texts = [(pull.url, pull.description, f"See {pull.url}")]
            texts += [
                (url, text, f"From {author}, in {url}") for url, author, text in pull.passages
            ]
            for url, text, source in texts:
                if text:
                    yield (
                        url,
                        Quotation(past.commit, pull.title or past.subject, f"{text}\n\n{source}"),
                    )


def _news(description: str, past: PastCommit) -> str:
    said, known = (
        set(re.findall(r"\w+", text)) for text in (description, f"{past.subject} {past.reason}")
    )
    return description if len(said & known) < _KNOWN_SHARE * len(said) else ""
