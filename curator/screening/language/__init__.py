"""Hear which language is spoken, stretch by stretch."""
