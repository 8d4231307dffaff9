"""The screens' colours. None carries a meaning that a word or a shape does not carry too."""

from textual.theme import Theme

TEXT = "#d8dee9"
MUTED = "#8690a6"
FAINT = "#434b5e"
ACCENT = "#b9a0ff"
WHISPER = "#6fd0c5"
HEARD = "#7fb2ff"
GOOD = "#9bd67f"
WARNING = "#f2c46d"
BAD = "#ff8189"
BACKGROUND = "#141821"

KEY = f"bold {ACCENT}"
DECISIONS = {"valid": f"bold {GOOD}", "invalid": f"bold {BAD}", "unsure": f"bold {WARNING}"}

# From silence to the loudest sound.
HEAT = (BACKGROUND, "#1d1f3d", "#2c2760", "#46307f", "#683a8f", "#92468f", "#bd5885", "#e37675", "#f7a873", "#fde3a0")
SHADES = "  ··░░▒▒▓█"

THEME = Theme(
    name="curator",
    primary=ACCENT,
    secondary=FAINT,
    foreground=TEXT,
    background=BACKGROUND,
    surface="#1d2330",
    panel="#252c3c",
    dark=True,
)
