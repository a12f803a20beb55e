"""What the panels call a setting. Most labels follow from the key."""

from physics.settings import Setting

# The settings that are tuned most, in their order.
COMMON = {
    "suspension.frequency": "Spring frequency",
    "suspension.spring_rate": "Spring rate",
    "suspension.bump_damping": "Bump damping",
    "suspension.rebound_damping": "Rebound damping",
    "suspension.anti_roll": "Anti-roll bar",
    "suspension.camber_deg": "Camber",
    "suspension.toe_deg": "Toe",
    "tyre.pressure_kpa": "Tyre pressure",
    "drive.differential": "Differential",
    "brakes.bias": "Front brake bias",
    "gearbox.final_drive": "Final drive",
    "body.mass": "Mass",
}
_SPELLINGS = {"abs": "ABS", "tcs": "TCS", "esc": "ESC", "anti": "anti-", "dion": "Dion"}


def words(name: str) -> str:
    """`anti_dive` as "Anti-dive"."""
    spelt = [_SPELLINGS.get(word, word) for word in name.replace(".", ":_").split("_")]
    text = " ".join(spelt).replace("- ", "-")
    return text[:1].upper() + text[1:]


def label_of(key: str, setting: Setting) -> str:
    """For a key without its section. The unit is left to the value."""
    return words(setting.name if key == setting.key else key)
