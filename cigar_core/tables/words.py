"""Headings and names, and the lists of words by which they are recognised."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple


def words_beside(module: str) -> dict[str, Any]:
    """The `words.toml` in a module's folder, with a `Role` for each list of headings."""
    words = tomllib.loads(Path(module).with_name("words.toml").read_text("utf-8"))
    words["ask"] = {key: {"key": key} | question for key, question in words["ask"].items()}
    words["left_out"] = ",".join(words.get("unmodelled", {}).values())
    for name, (holds, *lists) in words.get("roles", {}).items():
        ignored = words["ignored"] if holds in ("moments", "traits") else ""
        words["roles"][name] = Role(holds, *(words[one] for one in lists), ignored=ignored)
    for meaning, headings in words.get("unmodelled", {}).items():
        words["unmodelled"][meaning] = Role("labels", headings)
    return words


def folded(text: str) -> str:
    """The text without capitals, accents and a closing full stop or colon."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return text.casefold().strip().rstrip(".: ")


def word_set(entries: str) -> frozenset[str]:
    return frozenset(map(folded, entries.split(",")))


def spelling_key(name: str) -> str:
    """Equal for `Drill Press` and `drillpress`, but not for `M1-1` and `M11`."""
    return _GAP.sub("", name.lower() if name.isascii() else folded(name))


WORDS = words_beside(__file__)
FILLER, CODE, TOTALS, AVERAGES = (word_set(WORDS[n]) for n in ("filler", "code", "total", "mean"))
UNITS = {s: {w: u for u in WORDS[s] for w in word_set(WORDS[s][u])} for s in ("time", "length")}
_PER, PIECE, _EACH = ("|".join(sorted(word_set(WORDS[n]))) for n in ("per", "piece", "each"))
_PER_PIECE = re.compile(rf"(?:\b(?:{_PER})\b|/) *(\d{{0,6}}) *(?:{PIECE})\b|\b(?:{_EACH})\b")
_JOINED = re.compile(rf"(?<=.)({'|'.join(w for w in FILLER | CODE if len(w) > 4)}|name|id|nr|no)$")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_°º]")
_GAP = re.compile(r"[-–_.\s](?:(?<!\d.)|(?!\d))")
_DOUBTFUL, _WORD = word_set(WORDS["doubtful_units"]), re.compile(r"[^\W\d_]+|\d+")


class Heading(NamedTuple):
    words: list[str]  # without filler, units and anything in brackets
    keys: list[str]  # the forms to look up: `Job No.`, `JOBID` and `jobs` all have `job`
    unit: str  # of time
    pieces: int  # 1 for a time per piece, 100 for one per 100 pieces, and otherwise 0
    coded: bool


@lru_cache(maxsize=8192)
def heading_of(text: str) -> Heading:
    plain = re.sub(r"\b[dl]['’]", "", folded(_CAMEL.sub(" ", text[:100])))
    plain = re.sub(r"(?<!:)\bm(m|in)?:s(s|e[ckg])?\b", "min", plain)  # mm:ss
    plain = "rate" if re.search(rf"\b({PIECE}) ?(/|{_PER}) ?(h|min|std)", plain) else plain
    outside, *inside = re.split(r"[(\[]", _PER_PIECE.sub(" ", plain).lstrip("(["))
    words, per, times = _WORD.findall(outside), _PER_PIECE.search(plain), UNITS["time"]
    units = [word for word in _WORD.findall(" ".join(inside)) if word in times and word != "m"]
    for word in words[-1:] + words[:1]:
        closes = len(words) > 1 and word == words[-1] and (len(word) > 1 or text[-1] in "hsd")
        if word in times and not units and (closes or (len(word) > 2 and word not in _DOUBTFUL)):
            units.append(words.pop(words.index(word)))
    kept = [word for word in words if word not in FILLER and word not in CODE]
    sole = [] if units else sorted(words, key=CODE.__contains__)[:1]
    stem = _JOINED.sub("", key := "".join(kept or sole))
    keys = [key, stem, stem.removesuffix("s"), re.sub("(?<=[aou])e|s$", "", stem)]
    coded = "#" in text or not CODE.isdisjoint(words) or key.endswith(("id", "nr", "nummer"))
    pieces = int(per[1] or 1) if per else 0
    return Heading(kept, keys, times[units[0]] if units else "", pieces, coded)


class Role:
    """What a column holds: numbers, degrees, times, moments, traits, labels or identifiers."""

    def __init__(self, holds: str, *headings: str, ignored: str = "") -> None:
        """The known headings are parted by commas, the likeliest first.

        One that begins with `=` must be there word for word. `ignored` words may be added to any.
        """
        entries = [entry.strip() for entry in ",".join(headings).split(",")]
        keys = [spelling_key(e) if e[:1] == "=" else heading_of(e).keys[0] for e in entries]
        self.holds, self._ranks = holds, {key: keys.index(key) for key in keys if key}
        self._ignored = word_set(ignored) if ignored else None

    def rank(self, text: str) -> tuple[int, int, bool] | None:
        """How well a heading fits, the lower the better. `Machine hours` names no machine."""
        words, keys, unit, pieces, coded = heading_of(text)
        if self.holds == "moments" and coded:
            return None
        if self._ignored:
            rest = "".join(word for word in words if word not in self._ignored)
            keys = [*keys, rest, f"={spelling_key(text[:100])}"]
        if self.holds == "identifiers" and unit and not text.endswith("e(s)"):
            return None
        keys = [*keys, f"{keys[0]}time"] if self.holds == "times" and (unit or pieces) else keys
        keys = keys + [word for word in words if self.holds == "degrees" and word != "long"]
        known = [(self._ranks[key], at) for at, key in enumerate(keys) if key in self._ranks]
        return (*known[0], self.holds != "labels" and not coded) if known else None

    def among(self, headings: Iterable[str]) -> list[str]:
        """The headings that fit, the best first."""
        return sorted(filter(self.rank, headings), key=lambda heading: self.rank(heading) or ())

    def hinted_by(self, text: str) -> bool:
        """Whether the heading fits, or any one of its words does."""
        return bool(self.rank(text) or self._ranks.keys() & heading_of(text).words)
