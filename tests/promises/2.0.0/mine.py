def play(view, rng, lead=1):
    return "d" if view.moves < lead else None
