"""The numbers of a .tir file that the equations read, under the file's own names in lower case."""

import dataclasses
from typing import TYPE_CHECKING

_SCALE_FACTORS = """
    lfzo lcx lmux lex lkx lhx lvx lgax lcy lmuy ley lky lhy lvy lgay lkyc lkzc ltr lres lgaz lxal
    lyka lvyka ls lsgkp lsgal lmx lvmx lmy lcz"""
_COEFFICIENTS = """
    pcx1 pdx1 pdx2 pdx3 pex1 pex2 pex3 pex4 pkx1 pkx2 pkx3 phx1 phx2 pvx1 pvx2 ppx1 ppx2 ppx3
    ppx4
    pcy1 pdy1 pdy2 pdy3 pey1 pey2 pey3 pey4 pey5 pky1 pky2 pky3 pky4 pky5 pky6 pky7 phy1 phy2
    phy3 pvy1 pvy2 pvy3 pvy4 ppy1 ppy2 ppy3 ppy4 ppy5
    rbx1 rbx2 rbx3 rcx1 rex1 rex2 rhx1
    rby1 rby2 rby3 rby4 rcy1 rey1 rey2 rhy1 rhy2 rvy1 rvy2 rvy3 rvy4 rvy5 rvy6
    qbz1 qbz2 qbz3 qbz4 qbz5 qbz9 qbz10 qcz1 qdz1 qdz2 qdz3 qdz4 qdz6 qdz7 qdz8 qdz9 qdz10 qdz11
    qez1 qez2 qez3 qez4 qez5 qhz1 qhz2 qhz3 qhz4 ppz1 ppz2 ssz1 ssz2 ssz3 ssz4
    qsx1 qsx2 qsx3 qsx4 qsx5 qsx6 qsx7 qsx8 qsx9 qsx10 qsx11 qsx12 qsx13 qsx14 ppmx1
    qsy1 qsy2 qsy3 qsy4 qsy5 qsy6 qsy7 qsy8 lmuv
    ptx1 ptx2 ptx3 pty1 pty2 pcfx1 pcfx2 pcfx3 pcfy1 pcfy2 pcfy3
    breff dreff freff q_re0 q_v1 pfz1
    fnomin unloaded_radius vertical_stiffness longitudinal_stiffness lateral_stiffness longvl
    vxlow nompres presmin presmax fzmin fzmax kpumin kpumax"""
SCALE_FACTORS = _SCALE_FACTORS.split()
FILE_NAMES = (*SCALE_FACTORS, *_COEFFICIENTS.split())

# Worked out by the reader:
_DERIVED = {
    "tan_alpmin": float,
    "tan_alpmax": float,
    "sin_cammin": float,
    "sin_cammax": float,
    "alpha_sign": float,  # -1 for a file whose slip angle has the opposite sign to ISO's
    "is_mf6": bool,
    "has_combined_slip": bool,
    "has_rolling_resistance": bool,
}

if TYPE_CHECKING:

    class Coefficients:
        is_mf6: bool
        has_combined_slip: bool
        has_rolling_resistance: bool

        def __init__(self, **values: float) -> None: ...
        def __getattr__(self, name: str) -> float: ...

else:
    Coefficients = dataclasses.make_dataclass(
        "Coefficients",
        [*((name, float) for name in FILE_NAMES), *_DERIVED.items()],
        namespace={"__module__": __name__},
        frozen=True,
    )
