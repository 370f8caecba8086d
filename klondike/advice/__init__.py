"""What the solver can tell a player: the outlook, hints and post-mortems."""
