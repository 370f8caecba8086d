"""Compiles the solver's kernel. Without a C compiler the same source runs interpreted."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# bits.pxd holds inline functions only, so it has no module to build.
SOURCES = [
    declarations.with_suffix(".py")
    for declarations in sorted(Path("klondike/solver/kernel").glob("*.pxd"))
    if declarations.stem != "bits"
]
DIRECTIVES = {
    "language_level": 3,
    # The .pxd files give the C types; the annotations are for mypy.
    "annotation_typing": False,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}

extensions = cythonize(
    [
        # Leaving out debugging data shortens the install.
        Extension(
            ".".join(path.with_suffix("").parts), [path.as_posix()], extra_compile_args=["-g0"]
        )
        for path in SOURCES
    ],
    compiler_directives=DIRECTIVES,
    build_dir="build",
)
for extension in extensions:
    extension.optional = True
setup(ext_modules=extensions, options={"build_ext": {"parallel": 4}})
