"""Bring recordings into a project, and free their disk space."""
