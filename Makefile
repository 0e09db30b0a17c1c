# A front for CMake. `make` builds build/sinew; `make test` and `make demo` first install what is missing.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
PACKAGES = gcc libc6-dev cmake libjansson-dev libexpat1-dev zlib1g-dev libmeshoptimizer-dev
TEST_PACKAGES = libcmocka-dev pkg-config
MAKEFLAGS += --no-print-directory

.PHONY: all test demo clean

all:
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
	cmake --build build --parallel $(JOBS)

test:
	@cmake/install-packages $(PACKAGES) $(TEST_PACKAGES)
	cmake -S . -B build-test -DCMAKE_BUILD_TYPE=Release -DSINEW_TESTS=ON
	cmake --build build-test --parallel $(JOBS)
	cd build-test && ctest --output-on-failure --no-tests=error --parallel $(JOBS)

demo:
	@cmake/install-packages $(PACKAGES)
	@$(MAKE) all
	build/sinew run --count 10000 --stagger

clean:
	rm -rf build build-*
