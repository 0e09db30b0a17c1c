// Stands in for layout.c where Graphviz is missing, so that all else in the window still works.
#include "viewer/model/diagram.h"

#include "viewer/fail.h"

bool diagram_lay_out(diagram *d, bool runs_down, snw_error *error) {
    (void)d;
    (void)runs_down;
    return viewer_fail(error, NULL,
                       "Drawing a graph needs Graphviz, which this build lacks. On Debian, run: apt-get install "
                       "libgraphviz-dev, and build again.");
}
