"""A build backend that works as setuptools does, but uses Zig where no C compiler works."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from setuptools import Distribution, Extension, build_meta
from setuptools.build_meta import *  # noqa: F403 (the hooks that stay as they are)
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# Zig is capped because its minor releases break things. `zig_target` knows this one's wheels.
ZIG = "ziglang>=0.16,<0.17"
FLAGS = [
    # By default Zig compiles for this very processor, and traps on undefined behaviour.
    *("-mcpu=baseline", "-fno-sanitize=undefined"),
    *("-O3", "-DNDEBUG", "-fwrapv", "-fomit-frame-pointer", "-s"),
]
# Zig needs macOS 13 on both processors, although its wheels are tagged for macOS 12. Darwin's
# number is used because an old Python misreports that of macOS.
DARWIN_OF_MACOS_13 = 22
MOST_COMPILERS = 4
HEADERS = Path(sysconfig.get_path("include"))
PROBE = "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return PyLong_FromLong(0); }\n"


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    """Return the packages that a build needs, with Zig among them if it must be the compiler."""
    requirements = build_meta.get_requires_for_build_wheel(config_settings)
    return [*requirements, ZIG] if needs_zig() else requirements


get_requires_for_build_editable = get_requires_for_build_wheel


def needs_zig() -> bool:
    """Say whether the system's compiler fails, and Zig could do the job instead."""
    return (HEADERS / "Python.h").exists() and zig_target() is not None and not compiler_works()


def compiler_works() -> bool:
    """Say whether the system's compiler can build a tiny extension.

    A compiler can be there and not work, as macOS's stub shows.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = Path(folder, "probe.c")
        source.write_text(PROBE)
        project = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        # The user's own settings may name a compiler.
        project.parse_config_files(project.find_config_files())
        command = project.get_command_obj("build_ext")
        command.build_lib = command.build_temp = folder
        command.inplace = False
        try:
            project.run_command("build_ext")
        except Exception:  # Each system fails in its own way.
            return False
        return True


def zig_target() -> str | None:
    """Return Zig's name for the platform of this Python, or None if Zig does not run there."""
    if sys.platform == "win32":
        processors = {"win-amd64": "x86_64", "win-arm64": "aarch64", "win32": "x86"}
        processor = processors.get(sysconfig.get_platform())
        return f"{processor}-windows-gnu" if processor else None
    processor = platform.machine().replace("arm64", "aarch64")
    is_32_bit = sys.maxsize < 2**32
    if processor not in ("x86_64", "aarch64") or is_32_bit:
        return None
    if sys.platform == "darwin" and int(platform.release().split(".")[0]) >= DARWIN_OF_MACOS_13:
        return f"{processor}-macos.11.0"
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        return f"{processor}-linux-gnu.2.17"
    if sys.platform == "linux" and "musl" in sysconfig.get_config_var("HOST_GNU_TYPE"):
        return f"{processor}-linux-musl"
    return None


def compile_with_zig(
    extensions: list[Extension], target: str, headers: Path, folder: Path
) -> list[Path]:
    """Build the extensions in `folder` and return their files, or raise CalledProcessError.

    Zig is run directly, since setuptools would give it the flags of whatever compiled Python.
    """
    # Zig's cache would otherwise stay in the user's home.
    caches = dict.fromkeys(["ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"], str(folder))

    def build(extension: Extension) -> Path:
        module = folder / f"{extension.name}.module"
        command = [
            *(sys.executable, "-m", "ziglang", "cc", "-shared", f"--target={target}", *FLAGS),
            *extension.extra_compile_args,
            *(f"-I{path}" for path in [*extension.include_dirs, headers]),
            *extension.sources,
            *system_flags(target, headers),
            *("-o", str(module)),
        ]
        subprocess.run(command, env=os.environ | caches, check=True)
        return module

    with ThreadPoolExecutor(min(MOST_COMPILERS, os.cpu_count() or 1)) as pool:
        return list(pool.map(build, extensions))


def system_flags(target: str, headers: Path) -> list[str]:
    """Return the flags with which Zig finds Python's headers and symbols on the target system."""
    if "macos" in target:
        return ["-undefined", "dynamic_lookup"]
    if "linux" in target:
        # Debian's pyconfig.h includes the real one from among the system's headers.
        return ["-idirafter", str(headers.parent)]
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    library = "python3[0-9][0-9]t.lib" if free_threaded else "python3[0-9][0-9].lib"
    flags = [str(path) for path in headers.parent.glob(f"libs/{library}")]
    if not target.startswith("x86-"):
        # Python 3.11's pyconfig.h works this out only for Microsoft's compiler.
        flags.append("-DMS_WIN64=")
    if free_threaded:
        flags.append("-DPy_GIL_DISABLED=1")
    return flags


class BuildExt(build_ext):
    """Compiles every module or none, since a compiled module cannot call an interpreted one."""

    command_name = "build_ext"

    def run(self) -> None:
        """Build the extensions. If any fails, warn and leave the package interpreted."""
        # The mapping holds the copies that an editable install puts beside the source.
        modules = [*self.get_outputs(), *self.get_output_mapping().values()]
        try:
            super().run()
        except (BaseError, CCompilerError, OSError, subprocess.CalledProcessError) as error:
            self.warn(f"nothing is compiled: {error}")
            # Those of an earlier build go too, or they would hide the source.
            for module in modules:
                Path(module).unlink(missing_ok=True)
            self.extensions = []

    def build_extensions(self) -> None:
        """Compile with Zig if it is installed and needed, and otherwise as setuptools does."""
        target = zig_target()
        if target and find_spec("ziglang") and needs_zig():
            self.build_with_zig(target)
        else:
            super().build_extensions()

    def build_with_zig(self, target: str) -> None:
        """Compile every extension with Zig, and copy each to where setuptools expects it."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            modules = compile_with_zig(self.extensions, target, HEADERS, Path(folder))
            for extension, module in zip(self.extensions, modules, strict=True):
                path = Path(self.get_ext_fullpath(extension.name))
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(module, path)
        if "macos" in target:
            # Zig built for one processor, so the wheel must not take a universal Python's tag.
            os.environ["_PYTHON_HOST_PLATFORM"] = f"macosx-11.0-{platform.machine()}"
