"""The one set of phrases for moves, chances, rules and scores, which every command uses.

Cards keep their plain names here, such as `TD`. `Display.spell` later writes them as the screen
shows them or as a screen reader should say them.
"""
