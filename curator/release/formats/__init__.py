"""What other programs load from a release. All their paths are relative to its folder."""
