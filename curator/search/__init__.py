"""Plan and spend search calls; keep licence evidence fresh."""
