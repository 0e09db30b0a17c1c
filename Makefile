# A front for CMake. `make` builds build/sinew; `make test` and `make demo` first install what is missing.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
PACKAGES = gcc libc6-dev cmake libjansson-dev libexpat1-dev zlib1g-dev libmeshoptimizer-dev
VIEWER_PACKAGES = g++ pkg-config libepoxy-dev libglfw3-dev libimgui-dev libstb-dev libcgif-dev libwebp-dev \
	libgraphviz-dev libfontconfig-dev fonts-dejavu-core libgl1 libegl1 libgl1-mesa-dri
TEST_PACKAGES = python3 libcmocka-dev xvfb xdotool
CROWD = --count 1000 --pitch 16 --zoom 2.5
MAKEFLAGS += --no-print-directory

.PHONY: all test demo package amalgamation api clean

all:
	cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
	cmake --build build --parallel $(JOBS)

test:
	@cmake/install-packages $(PACKAGES) $(VIEWER_PACKAGES) $(TEST_PACKAGES)
	cmake -S . -B build-test -DCMAKE_BUILD_TYPE=Release -DSINEW_TESTS=ON -DSINEW_ASSERTIONS=ON
	cmake --build build-test --parallel $(JOBS)
	cd build-test && ctest --output-on-failure --no-tests=error --parallel $(JOBS)

demo:
	@cmake/install-packages $(PACKAGES) $(VIEWER_PACKAGES)
	@$(MAKE) all
	build/sinew bench --game
	@{ [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] && build/sinew view $(CROWD); } || \
		{ build/sinew render $(CROWD) --time 2 --width 1280 -o build/crowd.png && \
		echo "There is no display, so the crowd is in $(CURDIR)/build/crowd.png"; }

# `make package SYSTEM=windows` builds with MinGW.
package:
ifeq ($(SYSTEM),windows)
	@cmake/install-packages glslang-tools
	JOBS=$(JOBS) cmake/windows-dependencies build-windows/bundle
	cmake -S . -B build-windows -DCMAKE_TOOLCHAIN_FILE=cmake/mingw.cmake -DSINEW_BUNDLE="$(CURDIR)/build-windows/bundle" \
		-DBUILD_SHARED_LIBS=ON
	cmake --build build-windows --parallel $(JOBS)
	cd build-windows && cpack
else
	@cmake/install-packages $(PACKAGES) $(VIEWER_PACKAGES) dpkg-dev file glslang-tools
	@$(MAKE) all
	cd build && cpack
endif

amalgamation:
	cmake -D OUT=build/amalgamation -P cmake/amalgamate.cmake

api:
	python3 tests/api/api.py --write

clean:
	rm -rf build build-*
