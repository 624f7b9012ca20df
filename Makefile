# A front for CMake, which does the work.
#
#     make          the library, the command, the examples and the tests
#     make test     runs the tests, and leaves the reason for each skip in build/skipped.txt
#     make quick    builds and runs only the quick tests
#     make sanitize runs the tests that AddressSanitizer and UndefinedBehaviorSanitizer can add to, in build/sanitize
#     make threads  runs the tests of threads under ThreadSanitizer, in build/threads
#     make install  installs the library and the command under PREFIX, which is /usr/local unless you set it
#     make demo     runs the solver on the best device present
#     make bench    runs the benchmarks, and leaves their results in build/bench/results.json
#     make lint     checks the format, then runs clang-tidy, shellcheck, ruff and mypy
#     make format   formats the sources
#     make clean    removes the build folder

BUILD ?= build
PREFIX ?= /usr/local
# Such as -DGANTRY_WERROR=ON. CMake remembers them in the build folder.
CMAKE_OPTIONS ?=
# A folder of Matrix Market files, for the solver's tests and benchmarks.
MATRICES ?=
CTEST_ARGS ?=
BENCH_ARGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# scripts/install-packages puts a CUDA toolkit here on a machine that has none.
installed_cuda := $(shell scripts/install-packages --prefix)/cuda
ifneq ($(wildcard $(installed_cuda)/bin/nvcc),)
export CUDA_HOME ?= $(wildcard $(installed_cuda)/targets/*)
export PATH := $(PATH):$(installed_cuda)/bin
endif

# And ROCm 6's compiler here, for the tests.
export GANTRY_HIP_PREFIX ?= $(shell scripts/install-packages --prefix)/hip

# And a recent Level Zero loader here.
export GANTRY_LEVEL_ZERO_PREFIX ?= $(shell scripts/install-packages --prefix)/level-zero

# And a Python here, with what tests and lints the package.
export GANTRY_PYTHON_PREFIX ?= $(shell scripts/install-packages --prefix)/python

# Some shells leave the tilde of PREFIX=~/.local as it is.
install_prefix = $(if $(filter ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))

# With this make's flags cleared, CMake's own make sets its parallelism without a warning.
cmake_build = MAKEFLAGS=--no-print-directory cmake --build "$(BUILD)" --parallel $(JOBS)

run_tests = scripts/run-tests "$(BUILD)" --parallel $(JOBS) $(CTEST_ARGS)

# $(call sanitized,FOLDER,SANITIZERS) is a make for such a build. It shares with the plain one what they can't change.
# GCC's warnings are unreliable under sanitizers.
sanitized = $(MAKE) --no-print-directory BUILD="$(BUILD)/$1" CMAKE_OPTIONS='$(CMAKE_OPTIONS) -DGANTRY_SANITIZE=$2 \
    -DGANTRY_PLAIN_BUILD=.. -DGANTRY_WERROR=OFF "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1 -DNDEBUG"'
comma := ,

.PHONY: all configure test quick sanitize threads install demo bench lint format clean
.NOTPARALLEL:

all: configure
	@$(cmake_build)

configure:
	@cmake -S . -B "$(BUILD)" --log-level=WARNING $(if $(MATRICES),"-DGANTRY_MATRIX_DIR=$(abspath $(MATRICES))") \
	    $(CMAKE_OPTIONS)

test: all
	@$(run_tests)

quick: tier-quick

sanitize: all
	@$(call sanitized,sanitize,address$(comma)undefined) tier-sanitize

threads: configure
	@$(call sanitized,threads,thread) tier-threads

tier-%: configure
	@$(cmake_build) --target $(if $(filter sanitize,$*),all,tier_$*)
	@$(run_tests) --label-regex '^$*$$'

install: configure
	@$(cmake_build) --target gantry_installed
	cmake --install "$(BUILD)" --prefix "$(install_prefix)"

demo: configure
	@$(cmake_build) --target solver
	"$(BUILD)/examples/solver"

bench: configure
	@$(cmake_build) --target bench
	"$(BUILD)/bench/bench" --json "$(BUILD)/bench/results.json" $(BENCH_ARGS)

lint: configure
	@scripts/lint "$(BUILD)" $(JOBS)

format:
	@scripts/format

clean:
	@if [ -f "$(BUILD)/CMakeCache.txt" ]; then rm -r "$(BUILD)"; fi
