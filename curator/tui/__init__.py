"""Screens and widgets. They announce; the review stage decides."""

import os

# Textual reads this on import. A dialog takes up to three frames to settle, and none is drawn while nothing changes.
os.environ.setdefault("TEXTUAL_FPS", "120")
