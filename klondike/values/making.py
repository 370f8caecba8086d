"""Making a frozen value without its constructor, which would be most of a move's cost.

The caller must fill in every field. Compiled modules use the C versions in making.pxd.
"""

from typing import Final

blank: Final = object.__new__
fill: Final = object.__setattr__
