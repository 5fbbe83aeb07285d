"""The words of decision records, in the languages that they are commonly written in.

Everything is compared folded: lower case, without accents or punctuation. A word that ends in `*`
also matches with up to three more letters, for gender and tense.
"""

import re
import unicodedata
from functools import cache, lru_cache

from waypost.values.record import Status

STATUS_LABELS = """
    status, state, adr status, decision status, current status, document status,
    status of decision, statut, état, estado, estatus, situação, stato, stan, stav, tila, állapot,
    státusz, durum, entscheidungsstatus, zustand, статус, состояние, стан, 状态, 狀態, ステータス,
    状態, 状況, 상태, trạng thái
"""
DATE_LABELS = """
    date, created, decided, decided on, decision date, date created, created at, created on,
    creation date, datum, fecha, data, dato, дата, 日期, 日付, 날짜, 작성일
"""
TITLE_LABELS = "title, titel, titre, título, titolo, tytuł, название, 标题, タイトル, 제목"
SUCCESSOR_LABELS = """
    superseded by, superceded by, supersededby, replaced by, obsoleted by, deprecated by,
    ersetzt durch, ersetzt von, abgelöst durch, abgelöst von, remplacé* par, reemplazad* por,
    sustituid* por, superad* por, substituíd* por, substituíd* pel*, sostituit* da*, superat* da*,
    vervangen door, ersatt av, erstattet av, erstattet af, zastąpion* przez, nahrazen*, korvattu,
    felváltotta, digantikan oleh, thay thế bởi, заменен*, замінен*
"""
PREDECESSOR_LABELS = """
    supersedes, supercedes, replaces, obsoletes, ersetzt, remplace, reemplaza, sustituye,
    substitui, sostituisce, vervangt, ersätter, erstatter, korvaa, zastępuje, nahrazuje, felváltja,
    menggantikan, заменяет, замінює, 取代, 替代
"""
# What leads up to a record's number, as in "by number 9" and "durch Nr. 9".
BY = """
    by, with, and, number, no, nr, n, num, decision, record, durch, von, und, nummer, entscheidung,
    par, et, numéro, por, pel*, y, e, número, decisão, da, dal*, decisione, door, en, besluit, av,
    af, och, og, beslut*, beslutning, päätöksellä, numerolla, przez, numer, decyzj*, č, číslem,
    číslo, rozhodnutím, a, az, oleh, nomor, keputusan, bởi, bằng, số, quyết định, на, номер*,
    решением, рішенням
"""
PARTLY = """
    partly, partially, in part, partial, teilweise, teils, zum teil, in teilen, partiellement,
    en partie, parcialmente, en parte, em parte, parzialmente, in parte, gedeeltelijk, deels,
    delvis, delvist, osittain, częściowo, částečně, zčásti, részben, k\u0131smen, sebagian,
    một phần, частично, частково, 部分, 一部, 일부, 부분
"""
_PARTS = """
    part of, parts of, section*, portion*, aspect*, clause*, paragraph*, only, except, abschnitt*,
    sección, seção, sezione, раздел*, розділ*
"""
# These two are matched on folded text.
_STANDS = (
    r"\b(?:rest|remainder|remaining|everything else|otherwise|other (?:part|decision|point)s)\b"
    r"(?: \w+){0,6}? (?:stands?|remains?|holds?|appl(?:y|ies)|unchanged|unaffected|stays?|valid)\b"
    r"|\b(?:and|but) (?:the|its)(?: \w+){1,4}? (?:stands?|still (?:holds|applies))\b"
)
_NAMES_A_PART = (
    rf"{_STANDS}|\b(?:with respect to|as far as|insofar|as regards)\b"
    r"|\b(?:the|its) (?!(?:\w+ )?(?:decision|adr|record|document|proposal|entry) (?:is|was|has) )"
    r"(?:\w+ ){1,5}?(?:is|are|was|were|has been|have been) (?:now )?(?:superseded|replaced)"
    r" (?:by|in) (?:adr|d|dec|decision)? ?\d"
)
# Words that end what is said of a succession, and start on other records.
OTHER_RELATIONS = """
    amends, amended, extends, relates, related, see, complements, builds, depends, refines, keeps,
    not, none, nothing, n a
"""
# A field that waits for a name or a date.
NOT_YET = """
    tbd, tba, tbc, todo, to be, pending, awaiting, none, no, not, nobody, n a, yyyy, name, names,
    xxx, ausstehend, offen, en attente, pendiente, pendente, 待定, 未定, 미정
"""
APPROVAL_LABELS = """
    approved by, accepted by, approver*, approval*, approved, accepted, approved on, accepted on,
    signed off by, sign off, ratified by, genehmigt von, approuvé par, aprobado por, aprovado por
"""
DECISION_HEADINGS = """
    decision*, chosen option, outcome, resolution, entscheidung*, beschluss, decisão, besluit,
    beslissing, beslut*, decyzja, päätös, karar, rozhodnutí, решение, рішення, 决策, 决定, 決策,
    決定, 意思決定, 결정, quyết định
"""
# Sections that come before or around the decision, and so must not be taken for it.
NOT_THE_DECISION = """
    decision driver*, decision maker*, decision criteria, decision record*, decision date,
    decision status, decision factor*, decision log, decision history, decision context
"""
CONTEXT_HEADINGS = """
    context*, problem*, background, consequence*, considered option*, option*, alternative*,
    rationale, kontext, konsequenzen, contesto, consecuencias, kontekst, контекст, 背景, 上下文,
    コンテキスト, 文脈, 배경, 맥락, 컨텍스트, bối cảnh
"""
HOUSEKEEPING_HEADINGS = """
    changelog, change log, table of contents, contents, toc, metadata, meta, authors, author,
    author s, deciders, reviews, revision history, history, details
"""

# No word here is a guess: one that could mean either yes or not yet is left out, and reported.
STATUSES = {
    Status.VERIFIED: """
        accepted, accept, approved, adopted, agreed, decided, implemented, active, final,
        finalized, finalised, done, complete, completed, resolved, ratified, confirmed, amended,
        in effect, in force, in use, current, shipped, enacted, implementable, live, delivered,
        locked, applied, established, effective,
        akzeptiert, angenommen, beschlossen, entschieden, genehmigt, umgesetzt, implementiert,
        aktiv, gültig, freigegeben, accepté*, approuvé*, adopté*, validé, validée, décidé*, acté,
        actée, implémenté, implémentée, aceptad*, aprobad*, adoptad*, implementad*, decidid*,
        vigente, aceit*, aceite, aprovad*, adotad*, accettat*, approvat*, adottat*, geaccepteerd,
        aanvaard, goedgekeurd, aangenomen, accepterad, godkänd, beslutad, antagen, godkjent,
        godkendt, vedtatt, akseptert, hyväksytty, zaakceptowan*, przyjęt*, zatwierdzon*, přijat*,
        schválen*, elfogad*, kabul edildi, diterima, disetujui, chấp nhận, đã chấp nhận, принят*,
        утвержден*, одобрен*, реализован*, прийнят*, 已接受, 接受, 已采纳, 采纳, 已採納, 已採用,
        已采用, 已批准, 已通过, 已实施, 已实现, 已决定, 承認, 承認済, 採用, 採択, 受理, 決定,
        確定, 実装済, 승인, 채택, 수락, 확정, 결정
    """,
    Status.CANDIDATE: """
        proposed, proposal, draft, drafted, pending, review, in review, under review, for review,
        ready for review, needs review, provisional, tentative, open, on hold, deferred,
        postponed, wip, work in progress, in progress, discussion, in discussion,
        under discussion, rfc, submitted, under consideration, in consideration, considering,
        planned, proposing, unresolved, experimental, candidate,
        awaiting, undecided, suggested, idea, vorgeschlagen, vorschlag,
        entwurf, offen, in diskussion, in prüfung, proposé*, proposition, brouillon, en cours,
        en discussion, en attente, propuest*, borrador, pendiente, en revisión, propost*,
        rascunho, pendente, em revisão, bozza, voorgesteld, voorstel, föreslagen, utkast,
        foreslått, ehdotettu, proponowan*, zaproponowan*, navržen*, önerildi, đề xuất, предложен*,
        черновик, на рассмотрении, запропонован*, 提议, 提議, 已提议, 提案, 草案, 草稿, 待定,
        検討中, 保留, 下書き, ドラフト, 承認待ち, 제안, 초안, 검토, 보류, 승인 대기
    """,
    Status.SUPERSEDED: """
        superseded, superceded, superseeded, supersed, replaced, ersetzt, abgelöst, remplacé*,
        reemplazad*, sustituid*, superad*, substituíd*, sostituit*, superat*, vervangen, ersatt,
        erstattet, korvattu, zastąpion*, nahrazen*, felváltva, felváltotta, değiştirildi,
        digantikan, thay thế, bị thay thế, được thay thế, đã thay thế, đã bị thay thế,
        đã được thay thế, заменен*, замінен*, 已取代, 已被取代, 被取代,
        已替代, 已被替代, 取代, 置換, 置き換え, 대체
    """,
    Status.RETIRED: """
        deprecated, depreciated, obsolete, obsoleted, retired, reverted, revoked, outdated,
        no longer applicable, no longer applies, no longer valid, no longer relevant,
        archived, inactive, rescinded, reversed, veraltet, obsolet, überholt, déprécié*, obsolet*,
        deprecad*, depreciad*, descontinuad*, deprecat*, verouderd, föråldrad, przestarzał*,
        устарел*, устаревш*, застаріл*, 已废弃, 已弃用, 废弃, 弃用, 已廢棄, 已棄用, 廃止, 非推奨,
        폐기, 사용 중단
    """,
    Status.REJECTED: """
        rejected, declined, denied, refused, withdrawn, abandoned, cancelled, canceled, dropped,
        won t do, won t fix, wontfix, not approved,
        discarded, not accepted, not adopted, abgelehnt, verworfen, rejeté*, refusé*, abandonné*,
        rechazad*, descartad*, rejeitad*, recusad*, rifiutat*, respint*, afgewezen, verworpen,
        avvisad, avslått, hylätty, odrzucon*, zamítnut*, reddedildi, ditolak, từ chối, отклонен*,
        відхилен*, 已拒绝, 拒绝, 已拒絕, 否决, 已否决, 却下, 否認, 否決, 棄却, 不採用, 拒否, 거부,
        기각, 반려
    """,
}
# These leave the status after them as it is: what is partly accepted, or now accepted, binds.
_FILLERS = r"(?:(?:mostly|fully|conditionally|now|currently|\d+\w{0,2}) )*"
# Chinese, Japanese, Korean, Turkish and Hungarian put the successor before the verb.
_SUPERSEDED_AROUND = (
    r"已?[被由].{1,80}(?:取代|替代)|.{0,80}?(?:(?:により|によって|に|で) ?(?:置換|置き換え)"
    r"|(?:로|의해) ?대체|(?:ile|taraf.ndan) degistirildi|altal felvaltva)"
)
_UNSPACED = "\u3040"  # from here on, scripts put no space between words
_UNSPACED_ENDINGS = "済み|済|中|됨|함|완료|されました|された"


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = unicodedata.normalize(
        "NFC", "".join(c for c in letters if not "\u0300" <= c <= "\u036f")
    )
    return " ".join(re.findall(r"[^\W_]+", bare))


def is_one_of(words: str, text: str) -> bool:
    """Whether the text, without a number before it, is one of the words."""
    return bool(_pattern(words).fullmatch(folded(text).lstrip("0123456789 ")))


def starts_with(words: str, text: str) -> bool:
    return bool(_pattern(words).match(folded(text).lstrip("0123456789 ")))


def mentions(words: str, text: str) -> bool:
    return bool(_pattern(words).search(folded(text)))


def before_any(words: str, text: str) -> str:
    """The text up to the first of the words."""
    starts = (found.start() for found in re.finditer(r"(?<![\w/.#-])\w", text))
    return text[: next((at for at in starts if _leads(words, text[at : at + 20])), len(text))]


def is_in_part(text: str) -> bool:
    """Whether the text speaks of a part of a record."""
    has_mark = re.search(r"§|\d['\u2019]s\b", text) or re.search(_NAMES_A_PART, folded(text))
    return bool(has_mark or _partly().search(folded(text)) or mentions(_PARTS, text))


def says_the_rest_stands(text: str) -> bool:
    return bool(re.search(_STANDS, folded(text)))


def names_a_successor(text: str) -> bool:
    return mentions(SUCCESSOR_LABELS, text) or bool(re.match(_SUPERSEDED_AROUND, folded(text)))


def status_at_start(text: str) -> Status | None:
    """Waypost's status for the longest known phrase that the text starts with."""
    return status_and_rest(text)[0]


def status_and_rest(text: str) -> tuple[Status | None, str]:
    """That status, and the folded words after it. What is only partly withdrawn still binds."""
    words = re.sub(r"^(?:\d+ )*", "", folded(text))
    before, *afters = _partly().split(words)
    if len(afters) != 1:
        status, rest = _status_and_rest(words)
        stands = status == Status.SUPERSEDED and re.search(_STANDS, rest)
        return Status.VERIFIED if stands else status, rest
    status, rest = _status_and_rest(" ".join(f"{before} {afters[0]}".split()))
    is_beside = rest == afters[0].strip() and not starts_with("because, due, since", rest)
    qualifies_it = not before or is_beside or not afters[0] or not rest
    is_withdrawn = status in (Status.SUPERSEDED, Status.RETIRED)
    return Status.VERIFIED if is_withdrawn and qualifies_it else status, rest


def _status_and_rest(words: str) -> tuple[Status | None, str]:
    for start in (words, re.sub(f"^{_FILLERS}", "", words)):
        found = [(_pattern(known).match(start), status) for status, known in STATUSES.items()]
        if lengths := [(match.end(), status) for match, status in found if match]:
            end, status = max(lengths)
            return status, start[end:].strip()
    if re.match(_SUPERSEDED_AROUND, words):
        return Status.SUPERSEDED, ""
    return None, words


def _leads(words: str, text: str) -> bool:
    return bool(_pattern(words).match(folded(text)))


@cache
def _partly() -> re.Pattern[str]:
    """Where a script has no spaces, the word stands inside another."""
    unspaced = (word for word in map(str.strip, PARTLY.split(",")) if word[0] >= _UNSPACED)
    return re.compile(
        rf"(?:{'|'.join(unspaced)})(?:的に|적으로|が|を|は)?|{_pattern(PARTLY).pattern}"
    )


@cache
def _pattern(words: str) -> re.Pattern[str]:
    choices = []
    for word in sorted(map(str.strip, words.split(",")), key=len, reverse=True):
        ending = r"\w{0,3}" if word.endswith("*") else ""
        ending = f"(?:{_UNSPACED_ENDINGS})?" if word[-1] >= _UNSPACED else ending
        choices.append(folded(word) + ending)
    return re.compile(rf"\b(?:{'|'.join(choices)})\b")
