"""Generated clips and a loopback stand-in for YouTube."""
