"""Decide what ships: the gate, copies, the cap on one person, and the plan that results."""
