"""Compiles every .pyx file in the packages. Metadata is in pyproject.toml.

TRIPCORE_CHECKED=1 turns bounds checks on; TRIPCORE_SANITIZE=1 adds the address and
undefined-behaviour sanitizers.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGES = ("tripcore", "bridge", "firmware_sim")
SHARED_UTILITIES = "tripcore._cython"  # one copy of the memoryview code for all modules
SANITIZE = os.environ.get("TRIPCORE_SANITIZE") == "1"
CHECKED = SANITIZE or os.environ.get("TRIPCORE_CHECKED") == "1"

# No -ffast-math: input checks rely on NaN and infinity. No -march: see tripcore/simd.pxd.
COMPILE_FLAGS = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd"]
COMPILE_FLAGS += ["-Wno-unused-function"]  # Cython writes converters that nothing calls
LINK_FLAGS, LIBRARIES = [], []
if SANITIZE:
    LINK_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    COMPILE_FLAGS += [*LINK_FLAGS, "-O1", "-g1"]
if sys.platform == "win32":
    COMPILE_FLAGS, LIBRARIES = [], ["ws2_32"]


def extension(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        extra_compile_args=COMPILE_FLAGS,
        extra_link_args=LINK_FLAGS,
        libraries=LIBRARIES,
    )


modules = [
    extension(".".join(path.with_suffix("").parts), [str(path)])
    for package in PACKAGES
    for path in sorted(Path(package).rglob("*.pyx"))
]
variant = "sanitized" if SANITIZE else "checked" if CHECKED else "release"
# Named here, so that an editable install and `build_ext --inplace` share what is compiled.
folders = {"build_lib": f"build/{variant}/lib", "build_temp": f"build/{variant}/temp"}

if __name__ == "__main__":
    setup(
        ext_modules=cythonize(
            [extension(SHARED_UTILITIES, []), *modules],
            build_dir=f"build/{variant}",
            shared_utility_qualified_name=SHARED_UTILITIES,
            nthreads=os.cpu_count(),
            quiet=True,
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
            },
        ),
        options={"build": folders, "build_ext": {**folders, "parallel": os.cpu_count()}},
    )
