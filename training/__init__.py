"""Train the screening detector from openly licensed recordings and generated sound. Not part of the wheel."""
