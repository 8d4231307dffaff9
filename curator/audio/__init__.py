"""Decode, downmix, fingerprint, excerpt and play sound."""
