"""Queue, audition, agreement, adjudication and packets."""
