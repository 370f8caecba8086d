"""A search as its user sees it: its progress, and its answer."""
