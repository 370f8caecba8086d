"""Why a position is lost, as steps that a player can check on the board.

| Module | Job |
| --- | --- |
| `explanation` | chooses a proof, or says that there is no short one |
| `obstacles`, `groups` | read from the board what could keep each card from moving |
| `proof` | finds a short set of claims that support each other |
| `wording`, `change` | put into sentences the proof, and what the losing move changed |
| `facts` | says what is in a stuck card's way, where there is no short proof |
"""

from klondike.advice.why.explanation import Why, explain, with_easier_rules
from klondike.advice.why.wording import WhyStep

__all__ = ["Why", "WhyStep", "explain", "with_easier_rules"]
