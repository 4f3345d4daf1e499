"""Which encoding a record's text is in. What the record itself declares is only a hint."""

import codecs
import re

# In these, the second byte of a character can be `\` or `]`.
DOUBLE_BYTE_LEADS = {
    "cp932": rb"\x81-\x9f\xe0-\xfc",
    "gb18030": rb"\x81-\xfe",
    "cp950": rb"\x81-\xfe",
}

# Words that tell encodings apart in a header too short for statistics. Where nothing does,
# the first of these that is plausible is taken.
_GO_WORDS = {
    "cp949": "흑백승단급집반불계",
    "gb18030": "黑白胜段级目盘棋围贴赛",
    "cp932": "黒白勝段級目棋碁押戦",
    "cp950": "黑白勝段級目盤棋圍貼賽",
    "euc_jp": "黒白勝段級目棋碁押戦",
    "cp1251": "",
    "cp1252": "",
}
# Failing those, there are the players' names.
_SURNAMES = {
    "cp949": "김이박최정조강신원안목유",
    "gb18030": "李王张刘陈杨黄赵周吴朴金古常柯马聂",
    "cp932": "山田井林藤本木村川",
    "cp950": "林王張陳黃周吳許蕭",
}
# Files that name a standard often use its vendor's larger version.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "iso8859-1": "cp1252",
}
_SAMPLE_BYTES = 4096
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_VALUE_NOT_ASCII = re.compile(rb"[\x80-\xff][^\[\n]*")
_THREE_HIGH_BYTES = re.compile(rb"[\x80-\xff]{3}")
_LONE_ACCENTS = re.compile(rb"(?<=[A-Za-z])[\xc0-\xff]+|(?<![^ \[])[\xc0-\xff](?=[a-z]{2})")
_HANGUL = re.compile("[가-힣]")


def guess_encoding(record: bytes, declared: str = "") -> str:
    """The codec for a record's bytes. Any bytes give an answer."""
    if record.isascii() or _is_utf8(record):
        return "utf-8"
    sample = b" ".join(_VALUE_NOT_ASCII.findall(record[: 16 * _SAMPLE_BYTES]))[:_SAMPLE_BYTES]
    hint = _known_codec(declared)
    readings = {
        codec: sample.decode(codec, "replace") for codec in filter(None, [hint, *_GO_WORDS])
    }
    # A server that cuts a name short can split one character, so a few errors prove nothing.
    sound = [
        codec
        for codec, text in readings.items()
        if 4 * text.count("\ufffd") <= len(_NOT_ASCII.findall(text))
    ]

    def go_words(codec: str) -> int:
        return sum(word in readings[codec] for word in _GO_WORDS.get(codec, ""))

    wordiest = max(sound, key=go_words, default="cp1252")
    if hint in sound and go_words(wordiest) < go_words(hint) + 2:
        return hint
    if sound and go_words(wordiest):
        return wordiest
    if _is_latin(record):
        return "cp1252"
    surnames = {
        codec: sum(name in readings[codec] for name in _SURNAMES.get(codec, ""))
        for codec in sound
        if _fits_script(codec, readings[codec])
    }
    most = max(surnames.values(), default=0)
    return _most_natural(sample, [codec for codec in surnames if surnames[codec] == most])


def _is_utf8(record: bytes) -> bool:
    """Whether this is UTF-8, though perhaps with some characters damaged, as Fox saves it."""
    text = record.decode("utf-8", "surrogateescape")
    broken = len(re.findall("[\udc80-\udcff]+", text))
    if not broken:
        return True
    # Other encodings make a valid three-byte sequence only by chance, and seldom.
    sound = len(re.findall("[\u0800-\ud7ff\ue000-\uffff]", text))
    return sound >= 2 and 2 * sound > broken


def _known_codec(name: str) -> str:
    """Python's name for a declared codec, if it is one for text that leaves ASCII as it is."""
    try:
        codec = codecs.lookup(name.strip()).name
        is_usable = b"(;B[\\x]+~".decode(codec, "replace") == "(;B[\\x]+~"
    except (LookupError, ValueError):
        return ""
    return _SUPERSETS.get(codec, codec) if is_usable and codec not in ("ascii", "utf-8") else ""


def _is_latin(record: bytes) -> bool:
    """Whether the high bytes look like accents: few in a row, and inside ordinary words."""
    return not _THREE_HIGH_BYTES.search(record) and bool(_LONE_ACCENTS.search(record))


def _fits_script(codec: str, text: str) -> bool:
    """Chinese bytes are valid Korean too, but then they spell Hanja and rare syllables.

    As Japanese, they spell half-width kana.
    """
    if codec != "cp949":
        return not re.search("[\uff61-\uff9f]", text)
    return all(
        _HANGUL.match(letter) and len(letter.encode("euc_kr")) == 2
        for letter in _NOT_ASCII.findall(text)
        if letter.isalpha()
    )


def _most_natural(sample: bytes, candidates: list[str]) -> str:
    import charset_normalizer  # slow to import, and few records get this far

    if not candidates:
        return "cp1252"
    matches = charset_normalizer.from_bytes(sample, cp_isolation=candidates)
    chaos = {codec: match.chaos for match in matches for codec in match.could_be_from_charset}
    return min(candidates, key=lambda codec: chaos.get(codec, 1.0))
