"""Which encoding a record's text is in: UTF-8, the one that it declares, or a detector's guess."""

import codecs
import re

# In these, the second byte of a character can be `\` or `]`.
DOUBLE_BYTE_LEADS = {
    "cp932": rb"\x81-\x9f\xe0-\xfc",
    "gb18030": rb"\x81-\xfe",
    "cp950": rb"\x81-\xfe",
}
# Files that name a standard often use its vendor's larger version.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "big5hkscs": "cp950",
    "iso8859-1": "cp1252",
}
# SGF and zip each have a Western default, under which programs save any text at all.
_DEFAULTS = ("cp1252", "cp437")
_NOT_WESTERN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2}|(?:[\x80-\xff][@-\xff]){3}")

_ASCII = bytes(range(128))
_STRAY_BYTES = re.compile("[\udc80-\udcff][\udc80-\udcff?]*")

_CANDIDATES = (*DOUBLE_BYTE_LEADS, "cp949", "euc_jp", "cp1250", "cp1251", "cp1252", "cp866")
_SAMPLE_BYTES = 65536
_TEXT = re.compile(rb"[A-Za-z]{0,20}+[\x80-\xff](?:[^\[\]\n]|\](?![\s;()\[A-Z]))*")


def encoding_of(data: bytes, declared: str = "") -> str:
    """The codec for a record, or for the names in an archive. Any bytes give an answer."""
    return known_encoding(data, declared) or _detected(data)


def known_encoding(data: bytes, declared: str) -> str | None:
    """The codec, if no guess is needed: the bytes are UTF-8, or fit what is declared."""
    if data.isascii() or _is_utf8(data):
        return "utf-8"
    codec = _codec_named(declared)
    if codec is None or (codec in _DEFAULTS and _NOT_WESTERN.search(data)):
        return None
    # A server that cuts a name short can split one character, so a few errors prove nothing.
    text = data.decode(codec, "replace")
    not_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return codec if 4 * text.count("\ufffd") <= not_ascii else None


def _is_utf8(data: bytes) -> bool:
    """Whether this is UTF-8, even if characters are cut in half: Fox puts `?` for some bytes."""
    sample = data.lstrip(_ASCII)[:_SAMPLE_BYTES]
    text, _ = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < _SAMPLE_BYTES)
    runs = _STRAY_BYTES.findall(text)
    if not runs:
        return True
    # Other encodings make a valid three-byte sequence only by chance, and seldom.
    sound = len(re.findall("[\u0800-\ud7ff\ue000-\uffff]", text))
    return sound >= max(2, sum(len(run) for run in runs if "?" not in run))


def _codec_named(name: str) -> str | None:
    """Python's name for a codec, if it is one for text that extends ASCII, other than UTF-8."""
    try:
        codec = codecs.lookup(name.strip()).name
        is_usable = b"(;B[\\x]+~".decode(codec, "replace") == "(;B[\\x]+~"
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(codec, codec) if is_usable and codec not in ("ascii", "utf-8") else None


def _detected(data: bytes) -> str:
    import chardet  # slow to import, and few records get this far

    # The moves would drown the text, and look like a European language.
    text = b"\n".join(_TEXT.findall(data, 0, _SAMPLE_BYTES))
    guess = chardet.detect(text, include_encodings=_CANDIDATES, compat_names=False)["encoding"]
    return _codec_named(guess or "") or "cp1252"
