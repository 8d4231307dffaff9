"""Machine measurements. They inform auditors and never vote."""
