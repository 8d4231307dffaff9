"""Splits, manifest, datasheet, formats, verification and withdrawal."""
