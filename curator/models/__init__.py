"""Pretrained models: getting them, and running Whisper."""
