"""Compiles each module that has a .pxd beside it.

If any of them fails to compile, the build backend keeps none, and the same source runs interpreted.
"""

import multiprocessing
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# The solver's compiled modules are its kernel.
KERNEL = Path("klondike/solver")
# These hold inline functions only, so they have no module to build.
INLINE = ("bits", "slots", "types")
SOURCES = [
    declarations.with_suffix(".py")
    for declarations in sorted(Path("klondike").rglob("*.pxd"))
    if declarations.stem not in INLINE
]
# The .pxd files give the C types; the annotations are for mypy.
DIRECTIVES = {"language_level": 3, "annotation_typing": False}
# Only the kernel does without Python's checks, since a caller's values never reach it.
UNCHECKED = {
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}
CHECKED = {"nonecheck": True}
# A worker that is not forked would run this script again.
WORKERS = 2 if multiprocessing.get_all_start_methods()[0] == "fork" else 0


def compiled(sources, directives, flags):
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


extensions = [
    *compiled([path for path in SOURCES if KERNEL in path.parents], UNCHECKED, []),
    # These mostly call Python, so optimising harder would only lengthen the install.
    *compiled([path for path in SOURCES if KERNEL not in path.parents], CHECKED, ["-O1"]),
]
setup(ext_modules=extensions, options={"build_ext": {"parallel": 4}})
