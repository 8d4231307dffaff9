"""Measure what was cut from a release, and how pure the rest is."""
