"""Find, audit, release and score a whispered-speech corpus."""
