"""Packets: an auditor's clips as one file, and the verdicts that come back."""
