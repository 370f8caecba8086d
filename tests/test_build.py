"""The build backend, on a project of two tiny modules and with a stand-in for Zig."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

from scripts import build_backend as backend

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PYPROJECT = f"""
project = {{name = "tiny", version = "1"}}
tool.setuptools.packages = []
tool.setuptools.cmdclass.build_ext = "{SETTINGS["tool"]["setuptools"]["cmdclass"]["build_ext"]}"
"""
SETUP = """
from setuptools import Extension, setup
setup(ext_modules=[Extension(name, [name + ".c"]) for name in ("one", "two")])
"""
# The module that it makes is the list of its arguments.
ZIG = """
import json, pathlib, sys
source = next(word for word in sys.argv if word.endswith(".c"))
if "#error" in pathlib.Path(source).read_text():
    sys.exit(1)
pathlib.Path(sys.argv[-1]).write_text(json.dumps(sys.argv[1:]))
"""

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not backend.zig_target() or not backend.compiler_works(),
    reason="needs a compiler that CC can replace, on a platform that Zig has",
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "a project"
    (folder / "scripts" / "ziglang").mkdir(parents=True)
    shutil.copy(backend.__file__, folder / "scripts")
    for name, text in {
        "pyproject.toml": PYPROJECT,
        "setup.py": SETUP,
        "one.c": "int one;",
        "two.c": "int two;",
        "scripts/ziglang/__main__.py": ZIG,
    }.items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    return folder


def run_hook(call):
    """Call a hook of the backend in a new process, as an installer does."""
    system = SETTINGS["build-system"]
    code = f"import json, {system['build-backend']} as hooks; print(json.dumps(hooks.{call}))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(system["backend-path"])}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, timeout=120)
    return json.loads(output.splitlines()[-1])


def modules_of_the_wheel():
    with zipfile.ZipFile(Path("dist", run_hook("build_wheel('dist')"))) as wheel:
        return [wheel.read(name) for name in sorted(wheel.namelist()) if name.endswith(".so")]


def test_a_compiler_that_works_needs_no_zig():
    assert not backend.needs_zig()


@pytest.mark.parametrize(
    ("variable", "command"), [("CC", "no-such-compiler"), ("CC", "false"), ("LDSHARED", "false")]
)
def test_a_compiler_must_compile_and_link(variable, command, monkeypatch):
    monkeypatch.setenv(variable, command)
    assert backend.needs_zig()


def test_zig_is_no_use_without_pythons_headers(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", "false")
    monkeypatch.setattr(backend, "HEADERS", tmp_path)
    assert not backend.needs_zig()


def test_zig_is_not_asked_for_where_it_has_no_wheel(monkeypatch):
    monkeypatch.setenv("CC", "false")
    monkeypatch.setattr(platform, "machine", lambda: "mips64")
    assert not backend.needs_zig()


@pytest.mark.parametrize(
    ("system", "machine", "detail", "target"),
    [
        ("linux", "x86_64", "glibc", "x86_64-linux-gnu.2.17"),
        ("linux", "aarch64", "aarch64-unknown-linux-musl", "aarch64-linux-musl"),
        ("linux", "aarch64", "aarch64-linux-android", None),
        ("darwin", "arm64", "22.1.0", "aarch64-macos.11.0"),
        ("darwin", "x86_64", "22.1.0", "x86_64-macos.11.0"),
        ("darwin", "arm64", "21.6.0", None),
        ("darwin", "x86_64", "21.6.0", None),
        ("win32", "ARM64", "win-amd64", "x86_64-windows-gnu"),
        ("win32", "AMD64", "win32", "x86-windows-gnu"),
        ("freebsd14", "x86_64", "", None),
    ],
)
def test_zig_compiles_for_the_platform_of_python(system, machine, detail, target, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "release", lambda: detail)
        patch.setattr(platform, "libc_ver", lambda: (detail, ""))
        patch.setattr(sysconfig, "get_platform", lambda: detail)
        patch.setattr(sysconfig, "get_config_var", lambda name: detail)
        zig_target = backend.zig_target()
    assert zig_target == target


@pytest.mark.parametrize(
    ("kind", "wanted"), [("wheel", [backend.ZIG]), ("editable", [backend.ZIG]), ("sdist", [])]
)
def test_only_a_build_that_compiles_asks_for_zig(kind, wanted, project, monkeypatch):
    monkeypatch.setenv("CC", "false")
    assert run_hook(f"get_requires_for_build_{kind}()") == wanted


def test_zig_builds_a_wheel_for_any_processor_of_the_platform(project, monkeypatch):
    monkeypatch.setenv("CC", "false")
    one, two = map(json.loads, modules_of_the_wheel())
    assert {"one.c", "-mcpu=baseline", "-fno-sanitize=undefined"} <= set(one)
    assert {"two.c", f"--target={backend.zig_target()}", f"-I{backend.HEADERS}"} <= set(two)


@pytest.fixture(params=["the system's compiler", "Zig"])
def either_compiler(request, monkeypatch):
    if request.param == "Zig":
        monkeypatch.setenv("CC", "false")


def break_a_module():
    source = Path("two.c")
    source.write_text("#error")
    # Setuptools may compare whole seconds, and would then take the old module to be up to date.
    later = source.stat().st_mtime + 2
    os.utime(source, (later, later))


@pytest.mark.usefixtures("project", "either_compiler")
def test_if_one_module_fails_the_wheel_has_none_even_from_an_earlier_build():
    assert len(modules_of_the_wheel()) == 2
    break_a_module()
    assert modules_of_the_wheel() == []


@pytest.mark.usefixtures("either_compiler")
def test_if_one_module_fails_an_editable_install_leaves_none_in_the_tree(project):
    run_hook("build_editable('dist')")
    assert len(list(project.glob("*.so"))) == 2
    break_a_module()
    run_hook("build_editable('dist')")
    assert list(project.rglob("*.so")) == []


def test_a_compiler_that_works_is_preferred_to_an_installed_zig(project):
    assert [b"-mcpu=baseline" in module for module in modules_of_the_wheel()] == [False, False]
