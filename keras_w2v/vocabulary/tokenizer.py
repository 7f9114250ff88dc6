"""What a word is. Training, queries and exported models all follow the rules here."""

import unicodedata

import regex

TOKENIZERS = ("words", "whitespace")

# Soft hyphens, direction marks, word joiners and stray byte-order marks are invisible, and typeset
# text writes the apostrophe in two more ways.
REPLACEMENTS = {
    **dict.fromkeys("\u00ad\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u2019\u02bc", "'"),
}

# The pattern keeps to what the regex package and TensorFlow's RE2 both understand.
_LETTER = r"[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}]"
_RUN = rf"(?:[a-z0-9_]|{_LETTER}|\p{{N}})(?:[a-z0-9_]+|{_LETTER}|[\p{{N}}\p{{M}}])*"
_JOINER = "['\u200c\u200d]"
WORD_PATTERN = (
    rf"{_RUN}(?:{_JOINER}{_RUN}|[{chr(0x200C)}{chr(0x200D)}]\p{{M}}+(?:{_RUN})?)*"
    r"|\p{Han}\p{M}*|\p{Hiragana}[\p{Hiragana}\p{M}ー]*|\p{Katakana}[\p{Katakana}\p{M}ー]*"
)

_WORD_OR_LINE_END = regex.compile(rf"\n|{WORD_PATTERN}")
_RUN_OR_LINE_END = regex.compile(r"\n|[^\s\x1c-\x1f\ufeff]+")


def normalize(text: str, tokenizer: str) -> str:
    """Spells `text` as the tokenizer would: for `"words"`, in lower case and NFC."""
    if tokenizer != "words":
        return text
    if not text.isascii():
        for old, new in REPLACEMENTS.items():
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text.lower())


def split_keeping_line_ends(text: str, tokenizer: str) -> list[str]:
    """The tokens of `text`, with a line feed for each of its line feeds."""
    pattern = _WORD_OR_LINE_END if tokenizer == "words" else _RUN_OR_LINE_END
    return pattern.findall(normalize(text, tokenizer))


def tokenize(text: str, tokenizer: str = "words") -> list[str]:
    """The tokens of `text`.

    >>> tokenize("Don’t panic, ÉCOLE!")
    ["don't", 'panic', 'école']
    """
    return split_keeping_line_ends(text.replace("\n", " "), tokenizer)
