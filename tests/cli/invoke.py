"""Commands run in this process, for the many tests that need no terminal."""

import io
import json
import re
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from klondike.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def is_refusal(self, status, cause):
        one_line = self.err.count("\n") == 1
        return (self.status, self.out) == (status, "") and one_line and cause in self.err


class _Output(io.StringIO):
    """A stream that is not UTF-8, so that boards come out in ASCII under any locale."""

    encoding = "latin-1"


def complaints(run):
    """Return a run's standard error, as it would be with the solver compiled."""
    return re.sub(r"klondike: .*solver is interpreted.*\n", "", run.stderr)


def invoke(*args, keys=""):
    """Run a command with `keys` as its standard input, and return its status and its output."""
    out, err = _Output(), _Output()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as standard_input:
        standard_input.write(keys)
        standard_input.seek(0)
        with (
            patch("sys.argv", ["klondike", *map(str, args)]),
            patch("sys.stdin", standard_input),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
    return Result(ended.value.code, out.getvalue(), err.getvalue())
