"""What the solver can tell a player: chances, hints, dead ends, reviews, par and good deals."""
