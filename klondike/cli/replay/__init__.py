"""A saved game shown again: as a transcript, a post-mortem or a playback."""
