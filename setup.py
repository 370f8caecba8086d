"""Compiles each module that has a .pxd beside it.

If any of them fails to compile, the build backend keeps none, and the same source runs interpreted.
"""

import multiprocessing
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# The .pxd files give the C types, and the annotations are only for mypy.
DIRECTIVES = {"language_level": 3, "annotation_typing": False}
# Outside the solver's kernel, a caller's bad value must raise an error. Cython leaves out its check
# for None in `enumerate` over a typed tuple, so these modules loop over a range instead.
CHECKED = {"nonecheck": True}
# The kernel does without Python's checks, since a caller's values never reach it.
UNCHECKED = {
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
    # Its functions need no signatures for `inspect`, and leaving them out shortens the install.
    "binding": False,
}
# A worker that is not forked would run this script again.
WORKERS = 2 if multiprocessing.get_all_start_methods()[0] == "fork" else 0


def compiled(sources, directives, flags):
    """Return the extensions for some source files, after translating them to C."""
    extensions = [
        # Leaving out debugging data shortens the install.
        Extension(
            ".".join(path.with_suffix("").parts),
            [path.as_posix()],
            extra_compile_args=["-g0", *flags],
        )
        for path in sources
    ]
    return cythonize(
        extensions, compiler_directives=DIRECTIVES | directives, build_dir="build", nthreads=WORKERS
    )


sources = {path.with_suffix(".py") for path in Path("klondike").rglob("*.pxd")}
# Its .pxd has only inline functions, so there is no module to build.
sources.remove(Path("klondike/solver/board/bits.py"))
kernel = {path for path in sources if path.parts[1] == "solver"}
# This one reads the engine's values for the kernel, so it keeps the checks.
kernel.remove(Path("klondike/solver/board/encoding.py"))

extensions = [
    *compiled(sorted(kernel), UNCHECKED, []),
    # These mostly call Python, so optimising any harder would only lengthen the install.
    *compiled(sorted(sources - kernel), CHECKED, ["-O2"]),
]
setup(ext_modules=extensions, options={"build_ext": {"parallel": 4}})
