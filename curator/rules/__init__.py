"""Pure rules, with no input or output."""
