"""The fixed strings of these displays."""

WORDS: dict[str, str] = {}
