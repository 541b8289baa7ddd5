"""Cross-compiles every module for Windows and aarch64: `python -m tests.loop.cross_compile`.

It takes the C that the last build left in build/release, and needs Debian's gcc-mingw-w64-x86-64
and gcc-aarch64-linux-gnu. Windows modules are also linked, against a stub of Python's library, so
that any call that Windows lacks is an error; mypy does the same for the Python. Nothing is run.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]
MINGW, ARM = "x86_64-w64-mingw32", "aarch64-linux-gnu"
FLAGS = ["-c", "-fopenmp-simd", "-Werror=implicit-function-declaration"]
FLAGS += ["-Werror=pointer-to-int-cast", "-Werror=incompatible-pointer-types"]
# What Python's headers need to know of 64-bit Windows.
WINDOWS_CONFIG = """
#define MS_WINDOWS
#define MS_WIN64
#define NT_THREADS
#define SIZEOF_VOID_P 8
#define SIZEOF_SIZE_T 8
#define SIZEOF_INT 4
#define SIZEOF_LONG 4
#define SIZEOF_LONG_LONG 8
#define SIZEOF_WCHAR_T 2
#define HAVE_SSIZE_T 1
#define HAVE_ERRNO_H 1
#define HAVE_STDDEF_H 1
#include <limits.h>
#include <stdio.h>
#define SSIZE_MAX _I64_MAX
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def python_headers(folder, config):
    shutil.copytree(sysconfig.get_path("include"), folder)
    (folder / "pyconfig.h").write_text(config)
    return f"-I{folder}"


def host_config():
    """It serves for aarch64, also 64-bit Linux. Debian keeps the real file in a folder apart."""
    include = Path(sysconfig.get_path("include"))
    debian = include.parent / str(sysconfig.get_config_var("MULTIARCH")) / include.name
    return (
        (debian if debian != include and debian.is_dir() else include) / "pyconfig.h"
    ).read_text()


def compile_module(source, windows_headers, arm_headers, scratch):
    stem = Path(tempfile.mkdtemp(dir=scratch), source.stem)
    run(f"{ARM}-gcc", *FLAGS, "-fPIC", arm_headers, source, "-o", f"{stem}.arm.o")
    run(f"{MINGW}-gcc", *FLAGS, windows_headers, source, "-o", f"{stem}.o")
    needed = re.findall(r" U (_?Py\w+)", run(f"{MINGW}-nm", f"{stem}.o"))
    Path(f"{stem}.c").write_text("".join(f"char {name};\n" for name in needed))
    run(f"{MINGW}-gcc", "-shared", f"{stem}.o", f"{stem}.c", "-lws2_32", "-o", f"{stem}.pyd")


def main():
    packages = ("tripcore", "bridge", "firmware_sim")
    modules = [path.relative_to(ROOT) for name in packages for path in (ROOT / name).rglob("*.pyx")]
    sources = [ROOT / "build/release" / path.with_suffix(".c") for path in modules]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        windows = python_headers(Path(scratch, "windows"), WINDOWS_CONFIG)
        arm = python_headers(Path(scratch, "arm"), host_config())
        list(pool.map(lambda source: compile_module(source, windows, arm, scratch), sources))
        portable = ["-m", "tripcore_cli.commands.xsens_side", "-p", "tripcore"]
        portable += ["-p", "bridge.labfiles", f"--cache-dir={scratch}/mypy"]
        run(sys.executable, "-m", "mypy", "--platform=win32", *portable)
    print(f"{len(sources)} modules compile for Windows and aarch64")


if __name__ == "__main__":
    main()
