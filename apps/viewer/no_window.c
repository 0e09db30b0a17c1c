// Stands in for window.cpp and the panels where Dear ImGui is missing, so that sinew render still works.
#include "viewer/viewer.h"

#include "viewer/fail.h"

bool viewer_run_window(viewer *v, int32_t width, int32_t height, bool traces, snw_error *error) {
    (void)v;
    (void)width;
    (void)height;
    (void)traces;
    return viewer_fail(error, NULL,
                       "\"view\" needs Dear ImGui, which this build lacks. On Debian, run: apt-get install g++ "
                       "libimgui-dev libgraphviz-dev libfontconfig-dev, and build again");
}
