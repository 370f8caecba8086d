"""A simulation as its user sees it: progress, errors and the summary."""
