import enum

from physics.numerics import kernel
from physics.numerics.fingerprint import fingerprint


def fingerprint_with(**members):
    """Of a kernel that reads `DEFAULT` from an enum with these members."""
    mode = enum.IntEnum("Mode", members)

    @kernel
    def default_mode():
        return mode.DEFAULT

    return fingerprint(default_mode)


def test_fingerprint_changes_when_an_enum_s_alias_names_another_member():
    """Iterating over an enum skips its aliases, but numba freezes their values too."""
    first = fingerprint_with(OFF=0, ON=1, DEFAULT=0)
    assert fingerprint_with(OFF=0, ON=1, DEFAULT=0) == first
    assert fingerprint_with(OFF=0, ON=1, DEFAULT=1) != first
