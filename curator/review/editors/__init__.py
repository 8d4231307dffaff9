"""Take a clip's cut to Praat or Audacity, and bring it back."""
