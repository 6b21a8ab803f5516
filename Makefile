# Short names for the CMake presets. Each target installs what it needs.
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

.PHONY: all setup demo test bench gpu-kit gpu-check lint install package clean

all: setup
	cmake --preset default
	cmake --build --preset default -j $(JOBS) --target swellcc swellcxx swell_command

setup:
	@scripts/setup.sh

demo: all
	@scripts/demo.sh

test: setup
	set -e; for preset in address thread default; do \
	  cmake --preset $$preset; cmake --build --preset $$preset -j $(JOBS); ctest --preset $$preset -j $(JOBS); \
	done

bench: all
	cmake --build --preset default -j $(JOBS) --target swell-bench swell-scaling swell-sparse swell-mesh-sweep \
	  swell-align swell_command minisweep_directives gauss_seidel gauss_seidel_serial spaces swell-by-hand
	build/bench/swell-bench
	@bench/compile_time.sh
	@bench/sweeps.sh
	@bench/unstructured.sh
	build/bench/swell-align
	build/bin/swell wavebench
	@bench/ranks.sh
	@bench/spaces.sh
	@bench/tracing.sh
	@bench/tuning.sh
	mpirun --allow-run-as-root -n $(JOBS) build/bench/swell-scaling

gpu-kit: all
	cmake --build --preset default -j $(JOBS) --target gpu-kit

# A kit that was brought from another machine runs as it is.
gpu-check: $(if $(wildcard build/gpu-kit/run),$(if $(wildcard build/CMakeCache.txt),gpu-kit),gpu-kit)
	build/gpu-kit/run

lint:
	@scripts/setup.sh lint
	scripts/lint.sh

install: all
	cmake --build --preset default -j $(JOBS) --target swell_man_pages swell_spaces
	$(if $(shell mkdir -p "$(PREFIX)" 2>/dev/null && test -w "$(PREFIX)" && echo yes),,sudo) cmake --install build --prefix "$(PREFIX)"

package: all
	cmake --build --preset default -j $(JOBS) --target swell_man_pages swell_spaces
	cd build && cpack

clean:
	rm -rf build
