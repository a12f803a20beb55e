"""What the names that artists give to things say, in several languages."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from physics.settings import normal_name

# Each is sought in every word of a name. Accents have been taken off.
_WHEEL = re.compile(
    r"wh?eel|tyre|^tire|tires?$|reifen|(vorder|hinter)rad|pneumatic|neumatico|колес|шин|轮|輪|タイヤ|바퀴"
    r"|^(whl|rims?|rad|rader|felge|roues?|pneus?|ruedas?|llanta|ruota|ruote|rodas?|wiel|hjul|kolo"
    r"|koleso|opona|teker|tekerlek)$"
)
_NOT_WHEEL = re.compile(r"steering|spare|arch|well|house|fender|guard|fly|wheeler|base$")
_CALIPER = re.compile(r"call?iper|bremssattel|etrier")
_FRONT = re.compile(
    r"front|fwd|vorder|delanter|dianteir|anterior|przod|перед|前|フロント|앞"
    r"|^head|grill|bonnet|windscreen|windshield"
    r"|^(ft?|frt|fnt|f[lr]|[lr]f|v[lr]|vorne?|av[gd]?|avant|voor|fram|hood)$"
)
_REAR = re.compile(
    r"rear|back|hinte[nr]|traser|traseir|posterior|achter|зад|后|後|リア|뒤|^tail|exhaust|trunk|spoiler"
    r"|^(bk?|r[lr]|lr|b[lr]|[lr]b|h[lr]|ar[gd]?|arriere|bak|tyl|boot)$"
)
_RUN_TOGETHER = re.compile(r"(wheels?|t[iy]res?|whl)")
_STAND_IN = re.compile(r"^(ucx|ubx|usp|ucp|collision|collider|colonly|convcolonly)$")
_COLLIDER = re.compile(r"(collision|collider|physics)(shape|mesh|only)?|colonly")
_ONLY_COLLIDES = re.compile(r"is(collider|collision)|(collision|collider|col)only")
_ROLES = "data", "type", "role", "usage"  # custom properties that say what an object is
_COARSER_COPY = re.compile(r"lod[ _]?0*[1-9]", re.IGNORECASE)
_SKY = re.compile(r"^sky(box|dome|sphere)?$")


def words_of(name: str) -> list[str]:
    """In lower case and this project's spelling: "FLTire.001" is fl, tyre."""
    plain = "".join(c for c in unicodedata.normalize("NFD", name) if not "\u0300" <= c < "\u0370")
    letters = unicodedata.normalize("NFC", plain)
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+", letters)
    return [normal_name(word) for word in words]


def names_a_wheel(names: Iterable[str]) -> bool:
    return any(_says(_WHEEL, name) and not _says(_NOT_WHEEL, name) for name in names)


def names_a_caliper(names: Iterable[str]) -> bool:
    return any(_says(_CALIPER, name) for name in names)


def names_a_stand_in(names: Iterable[str]) -> bool:
    """A collision mesh, or a copy for drawing far away, as made for other engines."""
    return any(_says(_STAND_IN, name) or _COARSER_COPY.search(name) for name in names)


def marks_a_collider(extras: Mapping[str, object]) -> bool:
    """`collision = true` does not: it is also put on visible meshes, to make them solid."""
    roles = ("".join(words_of(str(extras.get(key, "")))) for key in _ROLES)
    flags = (key for key, value in extras.items() if str(value).lower() in ("true", "1", "1.0"))
    return any(map(_COLLIDER.fullmatch, roles)) or any(
        _ONLY_COLLIDES.fullmatch("".join(words_of(key))) for key in flags
    )


def names_the_sky(names: Iterable[str]) -> bool:
    return any(_says(_SKY, name) for name in names)


def end_named(names: Iterable[str]) -> int:
    """By the first name that tells: 1 is the front and -1 the rear. 0 if none does."""
    return next(filter(None, (_says(_FRONT, name) - _says(_REAR, name) for name in names)), 0)


def _says(pattern: re.Pattern[str], name: str) -> bool:
    """In any word. "wheelfl" counts as wheel and fl, too."""
    words = words_of(name)
    return any(map(pattern.search, [*words, *(p for w in words for p in _RUN_TOGETHER.split(w))]))
