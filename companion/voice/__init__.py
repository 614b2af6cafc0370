"""Lines and cues to samples."""
