#: Each rule, alone and with others.
RULES = [
    {"draw": 1},
    {"draw": 3},
    {"draw": 1, "scoring": "vegas"},
    {"draw": 3, "scoring": "vegas"},
    {"draw": 1, "passes": 2, "pull_back": False},
    {"draw": 5, "pull_back": False},
]
