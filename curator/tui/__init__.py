"""Screens and widgets. They announce; the review stage decides."""
