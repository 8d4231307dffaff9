"""Find, erase and bar a person, across the whole project."""
