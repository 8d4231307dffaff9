"""Machine transcripts of utterances, and captions for auditors."""
