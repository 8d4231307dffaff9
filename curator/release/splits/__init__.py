"""Decide who must stay together, and in which split."""
