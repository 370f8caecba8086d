"""Tests a piece of folk advice: "keep your foundations level, and do not rush cards home".

    python examples/study.py [GAMES]

It goes from a policy to a plot, which it writes to study.png, and then reviews one lost game. In a
notebook, end a cell with `summaries`, `game` or `review` to have it drawn.
"""

import sys
from pathlib import Path

import klondike

# patient.py keeps each foundation within `lead` cards of the lowest. A lead of 13 is no limit.
POLICY = Path(__file__).with_name("patient.py")
LEADS = (13, 4, 3, 2, 1)


def main(games=2000):
    # Every policy plays the same deals, so each is compared with the first one deal by deal.
    policies = {f"lead {lead}": f"{POLICY}:play(lead={lead})" for lead in LEADS}
    rows = list(klondike.simulate(range(100_001, 100_001 + games), policies))
    summaries = klondike.summarize(rows)
    print(summaries)
    summaries.plot("study.png")

    # Look at a game that was lost, on a deal that another of the policies won.
    won = {row.seed for row in rows if row.outcome == "won"}
    lost = next(row for row in rows if row.outcome == "lost" and row.seed in won)
    game = klondike.Game(lost.seed, rules=lost.rules)
    for move in lost.played.split():
        game.play(move)
    review = klondike.review(game)
    print(f"\n{lost.policy} lost seed {lost.seed}, and ended here:\n{game.state}")
    print(f"\nIts choices gave up {-review.account.choices:.0%} of the chance of winning.")
    for slip in sorted(review.mistakes + review.inaccuracies, key=lambda slip: slip.move):
        print(f"Move {slip.move} gave up {slip.chance_lost:.0%}. {slip.text}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
