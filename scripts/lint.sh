#!/usr/bin/env bash
# Checks the format of all C and C++ files, runs clang-tidy on every source that the build compiles, and checks the Python.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' | xargs -0 clang-format-19 --dry-run --Werror

# Debian 12 has no ruff.
PATH=$PATH:$PWD/build/ruff/bin
if ! command -v ruff >/dev/null && command -v micromamba >/dev/null; then
  micromamba create -q -y -p build/ruff -c conda-forge ruff
elif ! command -v ruff >/dev/null; then
  python3 -m venv build/ruff && build/ruff/bin/pip install -q ruff
fi
ruff check --no-cache bench python setup.py && ruff format --no-cache --check bench python setup.py || exit 1
/usr/bin/mypy bench python setup.py

# Nearly all of clang-tidy's time goes on the headers of Clang and the standard library, so each target's sources are
# checked as one unit. Clang cannot read GCC's precompiled header, and one vector width is enough.
# CUDA sources are checked as the emulation builds them.
cmake --preset default -B build/lint -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DSWELL_ONE_VARIANT=ON -DSWELL_BUILD_CUDA=OFF -DSWELL_FUZZ=ON >/dev/null
sed -i 's/ -fno-gnu-unique//' build/lint/compile_commands.json
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/lint/compile_commands.json |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build/lint --quiet --extra-arg=-w 2>&1 |
  { grep -v 'warnings\? generated' || true; }
