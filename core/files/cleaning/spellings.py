"""Labels that are other ways to write one thing, such as "M" beside "Male"."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from core.files.cells import label_key

_PLAIN = ("male", "female", "yes", "no")  # Beside one of these, its initial means nothing else.
_FEWEST_LETTERS = 3  # Different ones, in a word. "AB" and "III" are codes.
_LONGEST_SHORT_FORM = 3  # With no full stop. "East" beside "Eastbourne" is another place.


def letters(key: str) -> str:
    """Without accents, spaces and punctuation. Signs stay, and so does whatever parts two digits."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", key))
    return re.sub(r"(?<!\d)[\s.,;:_'\"()/]|[\s.,;:_'\"()/](?!\d)|(?<=\w)-(?=[^\W\d])", "", plain)


def _short_forms(keys: Sequence[str]) -> dict[str, str]:
    """Each initial or abbreviation that begins just one other label, with that label."""
    short = [key for key in keys if re.fullmatch(rf"[a-z]{{1,{_LONGEST_SHORT_FORM}}}|[a-z]+\.", key)]
    found = {}
    for key in short:
        stem = key.rstrip(".")
        longer = [other for other in keys if other != key and other.startswith(stem)]
        # "F" and "Fem" both lead to "Female".
        full = [one for one in longer if not (one in short and any(each.startswith(one) for each in {*longer} - {one}))]
        if len(full) == 1 and (full[0] in _PLAIN or (full[0].isalpha() and len(set(full[0])) >= _FEWEST_LETTERS)):
            found[key] = full[0]
    initials = [key for key in short if len(key) == 1]
    strays = sum(key not in found for key in initials)

    def is_sure(key: str, full: str) -> bool:
        if key.endswith(".") or full in _PLAIN:
            return True
        if key in initials:  # Among A, B, C and "Control", the letters are a code of their own.
            return 2 * strays < len(initials)
        # "Man" beside "Manager" is a word, unless most of the labels have short forms.
        return len(found) > 1 and not strays and 2 * len(found) >= len(keys) - len(found)

    return {key: full for key, full in found.items() if is_sure(key, full)}


def stands_for(keys: Iterable[str]) -> dict[str, str]:
    """Each label that surely means another, with that one. Of those that differ in punctuation, the first is kept."""
    firsts: dict[str, str] = {}
    same = {key: firsts.setdefault(letters(key) or key, key) for key in keys}
    full = _short_forms(list(firsts.values()))
    return {key: meant for key, first in same.items() if (meant := full.get(first, first)) != key}


def group_names(texts: Sequence[str], said: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
    """Each label's group. The user has `said` that some belong to another, or to one of their own name."""
    written = {label_key(text): text for text in texts}
    leads_to = stands_for(written)

    def way_from(key: str) -> list[str]:
        return [key, *way_from(leads_to[key])] if key in leads_to else [key]

    for label, group in said:
        key, target = label_key(label), label_key(group)
        written.setdefault(target, group)
        if key in way_from(target):  # The later word stands, so that no way runs in a circle.
            leads_to.pop(target, None)
        if key != target:
            leads_to[key] = target
    return {text: written[way_from(label_key(text))[-1]] for text in texts}
