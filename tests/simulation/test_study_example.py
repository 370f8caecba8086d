"""The example that goes from a policy to a plot to the review of one lost game."""

import re
import runpy
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "study.py"


def test_the_study_prints_a_table_draws_a_plot_and_reviews_a_loss(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), "10"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    printed = capsys.readouterr().out
    assert printed.startswith("10 games at draw 1\n")
    assert re.search(r"lead 13 .* baseline", printed)
    assert re.search(r"Move \d+ gave up \d+%\. \w", printed)
    assert Path("study.png").read_bytes().startswith(b"\x89PNG")
