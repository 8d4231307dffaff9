"""Export a release, and verify, read or rebuild one."""
