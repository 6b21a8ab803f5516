#!/usr/bin/env bash
# Installs the Debian packages that are missing. With "lint", also those of the format and lint checks.
set -euo pipefail

packages=(
  ccache clang-19 cmake dpkg-dev emboss-test file g++ gfortran gmsh help2man libboost-context-dev libclang-19-dev
  libclang-cpp19-dev libclang-rt-19-dev libcli11-dev libeigen3-dev libfmt-dev libgmock-dev libgmp-dev libgtest-dev
  libhdf5-dev libhts-dev libhwloc-dev libhwy-dev libisl-dev libmetis-dev libomp-19-dev libopenmpi-dev libparasail-dev
  libpugixml-dev librapidcheck-dev libtomlplusplus-dev libwfa2-dev llvm-19-dev make minimap2 ninja-build
  nlohmann-json3-dev openmpi-bin pkg-config pybind11-dev python3-dev python3-pip python3-pybind11 python3-pytest
  python3-scipy python3-setuptools python3-wheel samtools zlib1g-dev
)
if [[ ${1:-} == lint ]]; then packages+=(clang-format-19 clang-tidy-19 git mypy python3-venv); fi

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so nothing is installed. Swell needs the equivalents of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
