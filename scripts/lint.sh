#!/usr/bin/env bash
# Checks the format of all C and C++ files, and runs clang-tidy on every source that the build compiles.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror

# Clang cannot read GCC's precompiled header, and a source that is built several ways needs checking only once.
cmake --preset default -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DSWELL_ONE_VARIANT=ON >/dev/null
git ls-files -z '*.c' '*.cpp' |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 -p build/lint --quiet --extra-arg=-Wno-unknown-warning-option 2>&1 |
  { grep -v 'warnings\? generated' || true; }
