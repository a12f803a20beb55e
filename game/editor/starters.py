"""What can be placed, and what a new one is given for the settings that have no default."""

from game.level.loader import PIECES
from game.level.stations import Place, Station
from physics.settings import Table

KINDS: dict[str, type] = {"station": Station, "spawn": Place, **PIECES}

_LOOP = [[0, 0], [120, 0], [160, 50], [120, 100], [0, 100], [-40, 50]]
STARTERS: dict[str, Table] = {
    "terrain": {"size": 2000, "plain": [400, 400], "edge_drop": 20},
    "area": {"points": [[-12, -8], [12, -8], [12, 8], [-12, 8]], "material": "deep_sand"},
    "pad": {"size": [20, 20]},
    "road": {"points": [[0, 0], [25, 0], [50, 12]]},
    "track": {"points": [[0, 0], [25, 0], [50, 12]]},
    "circuit": {"points": _LOOP},
    "line": {"points": [[0, 0], [20, 0]]},
    "circle": {"radius": 10},
    "cones": {"points": [[0, 0], [5, 0], [10, 0]]},
    "vehicle": {"model": "hatch"},
    "traffic": {"points": _LOOP, "count": 4},
    "barrier": {"points": [[0, 0], [12, 0], [24, 0]]},
    "lamps": {"points": [[0, 0], [40, 0]]},
    "sign": {"text": "SIGN"},
    "trees": {"size": [30, 30], "count": 10},
    "height_map": {"size": [200, 200], "height": 10},
}
