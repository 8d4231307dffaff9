"""Train the low-rank adapter that makes Whisper's encoder hear whisper more as it hears voiced speech."""
