"""Has CMake build the Python package's extension."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
WORK = "build/pip"


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        folder = Path(self.build_temp).resolve()
        options = [f"-DSWELL_BUILD_{part}=OFF" for part in ("APPS", "COMPILER", "CUDA", "MPI", "TESTS")] + [
            "-DSWELL_BUILD_PYTHON=ON",
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DPython_EXECUTABLE={sys.executable}",
            f"-Dpybind11_ROOT={Path(pybind11.__file__).parent}",
        ]
        subprocess.run(
            ["cmake", "--fresh", "--compile-no-warning-as-error", "-S", ROOT, "-B", folder, *options], check=True
        )
        subprocess.run(["cmake", "--build", folder, "-j", str(os.cpu_count() or 1), "-t", "_core"], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        self.copy_file(str(folder / "python" / "swell" / target.name), str(target))


(ROOT / WORK).mkdir(parents=True, exist_ok=True)
setup(
    version=re.findall(r"project\(Swell VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    packages=["swell"],
    package_dir={"swell": "python/swell"},
    package_data={"swell": ["py.typed", "*.pyi"]},
    ext_modules=[Extension("swell._core", [])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": WORK}, "egg_info": {"egg_base": WORK}},
)
