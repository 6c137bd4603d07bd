"""The words by which a shop's tables are recognised, and the questions about them."""

from cigar_core.tables.words import word_set, words_beside

WORDS = words_beside(__file__)
ASK, ROLE = WORDS["ask"], WORDS["roles"]
CELLS = {meaning: word_set(words) for meaning, words in WORDS["cells"].items()}
