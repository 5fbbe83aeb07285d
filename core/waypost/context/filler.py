"""The words that cannot show what a text is about: grammar and small talk, in many languages."""

import re
from functools import cache, lru_cache

from waypost.text.words import UNSPACED, words

# Words of conversation and grammar, and words that any task might use.
_ENGLISH = """thanks thank thx please ok okay yes yeah yep no not nope sure go ahead continue
proceed carry keep going next now great good fine nice cool perfect awesome right well done hello hi
hey morning bye sorry looks sounds lgtm let lets try see look tell show help want need like think
know get got make use add fix change update write work thing things way one code file line bit
little new still other same time today much many really anything something everything makes sense
each between during under else maybe actually last don didn doesn isn"""

# Lists of stop words hold grammar. These are the replies that they leave out.
_REPLIES = """gracias hola vale perfecto genial sigue continúa listo favor pedí quería
obrigado obrigada olá valeu perfeito ótimo beleza merci bonjour salut parfait accord plaît
danke hallo bitte weiter mach passt genau nein perfekt grazie ciao perfetto continua
bedankt dank prima dzięki dziękuję dobrze cześć teşekkürler tamam devam tack takk kiitos
спасибо привет хорошо отлично давай продолжай пожалуйста дякую привіт добре продовжуй
شكرا مرحبا تمام תודה שלום धन्यवाद नमस्ते ठीक terima kasih lanjut cảm ơn tiếp tục"""
_UNSPACED_REPLIES = """谢谢 謝謝 你好 继续 繼續 没问题 没错 明白 知道 这样 這樣 那样 怎么样 什么
现在 刚才 麻烦 辛苦 不错 试试 一下 意思 开始 就 做 请 吗 呢 啊 嗯 对 行 要 想 帮 说 没 太 先 能 会
了解 大丈夫 お願い 続け 進め 違い 違う
감사 고마워 고맙 안녕 좋아 좋습 계속 진행 그렇게 주세요 합니다 습니다 아니 알겠 네 요 해 줘
ขอบคุณ สวัสดี ครับ ค่ะ คะ นะ โอเค ได้ เลย ไม่ ใช่ ต่อ ทำ ดี มาก แล้ว ช่วย หน่อย ที่ นี้ นั้น แบบ และ
ของ การ ความ ให้ ไป มา เป็น มี จะ ว่า ใน กับ ผม ฉัน คุณ อะไร"""
_HIRAGANA = "[\u3040-\u309f]"

# A text in ASCII with one of these is English, and no list is read for it.
_SURELY_ENGLISH = """the and with this that what why how you should would could does from when
into instead please"""
# One stop word proves no language: "pod" is Polish for "under", and "os" Portuguese for "the".
_STOP_WORDS_OF_A_LANGUAGE, _SHARE_OF_A_LANGUAGE = 2, 0.2


def content_words(text: str) -> list[str]:
    """The text's distinct words, less filler, numbers and single letters. None in small talk."""
    english, foreign = _english(), _foreign(text.casefold())
    found = (w for w in dict.fromkeys(words(text)) if w not in english and w not in foreign)
    return [word for word in found if not word.isascii() or (len(word) > 1 and not _is_count(word))]


def _is_count(word: str) -> bool:
    """A longer number may be a port, a status or a ticket."""
    return word.isdigit() and len(word) < 3


@cache
def _english() -> frozenset[str]:
    return frozenset(words(_ENGLISH))


@lru_cache(maxsize=2)  # one request asks about its query several times
def _foreign(text: str) -> set[str]:
    spaced = set(re.findall(r"[^\s!-/:-@\[-`{-¿\u2000-\u206f،؟।]+", text))
    if text.isascii() and not spaced.isdisjoint(_SURELY_ENGLISH.split()):
        return set()
    filler = spaced.intersection(_REPLIES.split()) | _stop_words_among(spaced)
    if not text.isascii() and re.search(f"[{UNSPACED}]", text):
        filler.update(_unspaced_filler(text))
    return set(words(" ".join(filler)))


def _stop_words_among(written: set[str]) -> set[str]:
    """Those of the one language that has most of them, unless English has more."""
    english = {word for word in written if _english().issuperset(words(word))}
    others = written - english
    if len(others) < _STOP_WORDS_OF_A_LANGUAGE:
        return set()
    found = max((others & listed for listed in _stop_lists().values()), key=len)
    enough = max(_STOP_WORDS_OF_A_LANGUAGE, _SHARE_OF_A_LANGUAGE * len(written), len(english))
    return found if len(found) >= enough else set()


def _unspaced_filler(text: str) -> list[str]:
    """Stretches of nothing but stop words. One of them is also half of many a real word."""
    lists = _stop_lists()
    listed = {*_UNSPACED_REPLIES.split(), *lists["chinese"], *lists["japanese"], *lists["korean"]}
    present = sorted((word for word in listed if word in text), key=lambda word: (-len(word), word))
    return re.findall(f"(?:{'|'.join([*map(re.escape, present), _HIRAGANA])})+", text)


@cache
def _stop_lists() -> dict[str, set[str]]:
    from stop_words import AVAILABLE_LANGUAGES, get_stop_words

    languages = sorted(set(AVAILABLE_LANGUAGES) - {"english"})
    return {language: set(get_stop_words(language, cache=False)) for language in languages}
