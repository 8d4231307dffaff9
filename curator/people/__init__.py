"""Who is who: the changes that a person states, and settling similar voices by ear."""
