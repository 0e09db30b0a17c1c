// Graphviz places a diagram's boxes, arrows and labels. It is given only their sizes, so it needs no fonts, and no name
// from a file goes into its language.
#include "viewer/model/diagram.h"

#include "viewer/fail.h"
#include "viewer/model/text.h"

#include <gvc.h>

#include <stdlib.h>

// One of its points is a pixel.
static const double points_per_inch = 72;
static const float margin = 12;

static bool is_large(const diagram *d) {
    return d->box_count > 3 * DIAGRAM_READABLE || d->arrow_count > 3 * DIAGRAM_READABLE;
}

// The caller frees it.
static char *write_dot(const diagram *d, bool runs_down) {
    text_buffer dot = {0};
    text_format(&dot, "digraph { rankdir=%s; nodesep=0.2; ranksep=0.3;\n", runs_down ? "TB" : "LR");
    if (is_large(d))
        text_add(&dot, "splines=line; overlap=prism; overlap_scaling=-2; sep=\"+14\";\n");
    text_add(&dot, "node [shape=box, fixedsize=true, label=\"\"]; edge [arrowsize=0.9];\n");
    for (int32_t i = 0; i < d->box_count; i++)
        text_format(&dot, "%d [width=%.3f, height=%.3f];\n", i, d->boxes[i].size.x / points_per_inch,
                    d->boxes[i].size.y / points_per_inch);
    for (int32_t i = 0; i < d->arrow_count; i++) {
        const diagram_arrow *arrow = &d->arrows[i];
        text_format(&dot, "%d -> %d [id=%d", arrow->from, arrow->to, i);
        if (*arrow->label)
            text_format(&dot,
                        ", label=<<table fixedsize=\"true\" width=\"%d\" height=\"%d\"><tr><td></td></tr></table>>",
                        (int)arrow->label_size.x + 10, (int)arrow->label_size.y + 2);
        text_add(&dot, "];\n");
    }
    text_add(&dot, "}\n");
    return text_take(&dot);
}

// Its Y goes up.
static diagram_point convert(Agraph_t *graph, pointf point) {
    return (diagram_point){margin + (float)(point.x - GD_bb(graph).LL.x),
                           margin + (float)(GD_bb(graph).UR.y - point.y)};
}

static bool read_arrow(diagram *d, Agraph_t *graph, Agedge_t *edge) {
    diagram_arrow *arrow = &d->arrows[strtol(agget(edge, (char *)"id"), NULL, 10)];
    arrow->first_point = d->point_count;
    arrow->point_count = 0;
    if (!ED_spl(edge) || ED_spl(edge)->size == 0)
        return true;
    const bezier *curve = ED_spl(edge)->list;
    for (; arrow->point_count < (int32_t)curve->size; arrow->point_count++) {
        diagram_point *point = LIST_PUSH(d->points, d->point_count);
        if (!point)
            return false;
        *point = convert(graph, curve->list[arrow->point_count]);
    }
    arrow->tip = convert(graph, curve->eflag ? curve->ep : curve->list[curve->size - 1]);
    if (ED_label(edge))
        arrow->label_centre = convert(graph, ED_label(edge)->pos);
    return true;
}

static bool read_layout(diagram *d, Agraph_t *graph) {
    d->point_count = 0;
    d->size = (diagram_point){2 * margin + (float)(GD_bb(graph).UR.x - GD_bb(graph).LL.x),
                              2 * margin + (float)(GD_bb(graph).UR.y - GD_bb(graph).LL.y)};
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        d->boxes[strtol(agnameof(node), NULL, 10)].centre = convert(graph, ND_coord(node));
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            if (!read_arrow(d, graph, edge))
                return false;
    }
    return true;
}

// Ranks read best while a machine is small. A large one is laid out by springs, which keep related states together.
bool diagram_lay_out(diagram *d, bool runs_down, snw_error *error) {
    static GVC_t *context; // its plugins can be loaded only once
    if (!context)
        context = gvContext();
    char *dot = write_dot(d, runs_down);
    Agraph_t *graph = dot ? agmemread(dot) : NULL;
    free(dot);
    if (!graph)
        return viewer_fail(error, NULL, "out of memory");
    bool is_laid_out = gvLayout(context, graph, is_large(d) ? "sfdp" : "dot") == 0;
    bool is_read = is_laid_out && read_layout(d, graph);
    if (is_laid_out)
        gvFreeLayout(context, graph);
    agclose(graph);
    return is_read ||
           viewer_fail(error, NULL, "Graphviz cannot lay this machine out; are its dot and neato plugins installed?");
}
