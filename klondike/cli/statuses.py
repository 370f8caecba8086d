"""Exit statuses. click gives 2 for bad usage."""

from typing import Final

BAD_DATA: Final = 1
INTERRUPTED: Final = 130
