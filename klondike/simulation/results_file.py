"""The results file of a run, which is locked and then written a row at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.saves.atomic import drafted, locked
from klondike.simulation.results import FORMATS, LONGEST_LINE, Reader, reporting_failure_to
from klondike.simulation.rows import Row

IfExists: TypeAlias = Literal["refuse", "overwrite", "resume"]


class OptionNames(NamedTuple):
    """How the user writes the options for a results file, so that an error can name them."""

    out: str
    resume: str
    overwrite: str


FLAGS: Final = OptionNames("--out", "--resume", "--overwrite")
KEYWORDS: Final = OptionNames("out=", "resume=True", "overwrite=True")


def choose_if_exists(
    out: Path | None, resume: bool, overwrite: bool, names: OptionNames = FLAGS
) -> IfExists:
    """Check the options for a results file, and return what to do if that file exists."""
    if resume and overwrite:
        raise SimulationError(f"give {names.resume} or {names.overwrite}, not both")
    if out is not None and out.suffix.lower() not in FORMATS:
        raise SimulationError(
            f"{names.out} needs a name that ends in .csv or .jsonl, not {printable(out)}"
        )
    if not resume and not overwrite:
        return "refuse"
    if out is None:
        raise SimulationError(f"{names.resume if resume else names.overwrite} needs {names.out}")
    return "resume" if resume else "overwrite"


class ResultsFile:
    """Writes rows to a file. A file that exists is left as it is until `begin` or a first row."""

    def __init__(self, path: Path, if_exists: IfExists, names: OptionNames = FLAGS) -> None:
        # The path is resolved now, because a policy may change the current folder, and because a
        # rewrite must replace a link's target and not the link.
        self.path = Path(os.path.realpath(path))
        self.name = printable(path)
        self.format = FORMATS[path.suffix.lower()]
        self._is_new = not os.path.lexists(path)
        if not self._is_new and if_exists == "refuse":
            raise SimulationError(
                f"{self.name} exists: add {names.resume} to finish it, "
                f"or {names.overwrite} to replace it"
            )
        with reporting_failure_to("write", self.name):
            self._open("x+b" if self._is_new else "r+b")
        #: The step that `begin` takes to make the file ready for new rows, or None once it is done.
        #: By default it empties the file.
        self._prepare: Callable[[], None] | None = lambda: self._cut_to(0)

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        """Give a reader of the rows that the file already has."""
        with open(self._file.fileno(), "rb", closefd=False) as file:
            yield Reader(file, self.format, refuses_additions=True)

    def keep_lines(self, *, drop_last: bool) -> None:
        """Plan to add rows after the file's lines. `drop_last` drops an unfinished last line."""
        size = self._file.seek(0, os.SEEK_END)
        if drop_last:
            self._file.seek(max(0, size - LONGEST_LINE))
            _, _, unfinished_line = self._file.read().rpartition(b"\n")
            size -= len(unfinished_line)
        self._prepare = lambda: self._cut_to(size)

    def keep_rows(self, is_kept: Callable[[Row, Reader], bool]) -> None:
        """Plan to rewrite the file in our own form with only some of its rows."""
        self._prepare = lambda: self._rewrite(is_kept)

    def begin(self) -> None:
        """Empty, trim or rewrite the file so that rows can be added. A second call does nothing.

        The file is emptied unless `keep_lines` or `keep_rows` has been called.
        """
        if self._prepare:
            with reporting_failure_to("write", self.name):
                self._prepare()
            self._prepare = None

    def write(self, row: Row) -> None:
        """Add a row to the end of the file."""
        self.begin()
        try:
            self._append(self.format.line_of(row))
        except OSError:
            # Raising inside this `with` turns the OSError into a SimulationError. A `with` around
            # the write itself would do the same, but would slow every row.
            with reporting_failure_to("write", self.name):
                raise

    def close(self) -> None:
        """Flush and unlock the file. A new file that was never written to is deleted."""
        with reporting_failure_to("write", self.name):
            with self._file_and_lock:
                if not self._file.closed:
                    os.fsync(self._file.fileno())
            # An empty file is deleted, or the next run would refuse to start because it exists.
            has_begun = self._prepare is None
            if self._is_new and not has_begun:
                self.path.unlink(missing_ok=True)

    def _open(self, mode: Literal["x+b", "r+b"]) -> None:
        """Open and lock the file, or raise OSError with the cause."""
        with ExitStack() as stack:
            if self.path.exists() and not self.path.is_file():
                raise OSError("it is not a regular file")
            self._file = stack.enter_context(self.path.open(mode, buffering=0))
            if not stack.enter_context(locked(self.path, wait=False)):
                raise OSError("another simulation is writing it")
            self._file_and_lock = stack.pop_all()

    def _cut_to(self, size: int) -> None:
        """Cut the file to `size` bytes, and make it ready for a row.

        An empty file gets the header, and a last line that lacks its newline gets one.
        """
        self._file.truncate(size)
        self._file.seek(max(0, size - 1))
        if size == 0:
            self._append(self.format.header)
        elif self._file.read(1) != b"\n":
            self._append("\n")

    def _rewrite(self, is_kept: Callable[[Row, Reader], bool]) -> None:
        """Replace the file in one step with a copy that has only the kept rows, and open that."""

        def lines() -> Iterator[bytes]:
            yield self.format.header.encode()
            with self.reader() as reader:
                for row in reader:
                    if is_kept(row, reader):
                        line = reader.line if reader.is_native else self.format.line_of(row)
                        yield line.removesuffix("\n").encode() + b"\n"

        with self._file_and_lock, drafted(lines(), self.path) as put_in_place:
            # The file is closed first, because Windows cannot replace one that is open.
            self._file.close()
            put_in_place(self.path)
        self._open("r+b")
        self._file.seek(0, os.SEEK_END)

    def _append(self, text: str) -> None:
        """Write all of `text`. An unbuffered file may take only a part of it at a time."""
        data = text.encode()
        while data:
            data = data[self._file.write(data) :]
