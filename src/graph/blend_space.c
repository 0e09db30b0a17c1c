// A blend space is cut into triangles, so that at most three points ever play. Outside them, and in a space whose
// points lie on one line, the weights are those of the nearest place on the outline.
#include "graph/compile.h"

#include "core/number.h"

#include <stdlib.h>
#include <string.h>

#define FLAT 1e-6

typedef struct span {
    double length;
    double ends[2][2]; // in order, so that ties do not depend on the order of the points
    uint8_t a, b;
} span;

static double area(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

// How far along the line from a to b is the place nearest to p.
static double along(const double *a, const double *b, const double *p) {
    double x = b[0] - a[0], y = b[1] - a[1];
    return ((p[0] - a[0]) * x + (p[1] - a[1]) * y) / (x * x + y * y);
}

static double squared_distance(const double *a, const double *b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

static int compare_spans(const void *left, const void *right) {
    const span *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    for (int i = 0; i < 4; i++)
        if (a->ends[i / 2][i % 2] != b->ends[i / 2][i % 2])
            return a->ends[i / 2][i % 2] < b->ends[i / 2][i % 2] ? -1 : 1;
    return 0;
}

static bool is_blocked(const span *s, const span *kept, int32_t kept_count, double (*points)[2], int32_t count) {
    const double *a = points[s->a], *b = points[s->b];
    for (int32_t i = 0; i < count; i++)
        if (i != s->a && i != s->b && fabs(area(a, b, points[i])) < FLAT * s->length && along(a, b, points[i]) > 0 &&
            along(a, b, points[i]) < 1)
            return true;
    for (const span *k = kept; k < kept + kept_count; k++) {
        const double *c = points[k->a], *d = points[k->b];
        bool shares_an_end = k->a == s->a || k->a == s->b || k->b == s->a || k->b == s->b;
        if (!shares_an_end && area(a, b, c) * area(a, b, d) < -1e-20 && area(c, d, a) * area(c, d, b) < -1e-20)
            return true;
    }
    return false;
}

// Joins the nearest pairs first, wherever nothing is in the way. Returns how many spans it kept, at the front.
static int32_t join_points(double (*points)[2], int32_t count, span *spans) {
    int32_t total = 0, kept = 0;
    for (int32_t a = 0; a < count; a++) {
        for (int32_t b = 0; b < count; b++) {
            if (points[a][0] < points[b][0] || (points[a][0] == points[b][0] && points[a][1] < points[b][1]))
                spans[total++] = (span){squared_distance(points[a], points[b]),
                                        {{points[a][0], points[a][1]}, {points[b][0], points[b][1]}},
                                        (uint8_t)a,
                                        (uint8_t)b};
        }
    }
    qsort(spans, (size_t)total, sizeof *spans, compare_spans);
    for (int32_t i = 0; i < total; i++)
        if (!is_blocked(&spans[i], spans, kept, points, count))
            spans[kept++] = spans[i];
    return kept;
}

static double cell_weight(const snw_cell *cell, int corner, const double *p) {
    return cell->plane[corner][0] * p[0] + cell->plane[corner][1] * p[1] + cell->plane[corner][2];
}

static bool make_triangle(double (*points)[2], int32_t count, snw_cell *cell) {
    double whole = area(points[cell->points[0]], points[cell->points[1]], points[cell->points[2]]);
    if (fabs(whole) < FLAT * FLAT)
        return false;
    for (int corner = 0; corner < 3; corner++) {
        const double *b = points[cell->points[(corner + 1) % 3]], *c = points[cell->points[(corner + 2) % 3]];
        cell->plane[corner][0] = (b[1] - c[1]) / whole;
        cell->plane[corner][1] = (c[0] - b[0]) / whole;
        cell->plane[corner][2] = (b[0] * c[1] - c[0] * b[1]) / whole;
    }
    for (int32_t i = 0; i < count; i++)
        if (cell_weight(cell, 0, points[i]) > FLAT && cell_weight(cell, 1, points[i]) > FLAT &&
            cell_weight(cell, 2, points[i]) > FLAT)
            return false;
    return true;
}

static void triangulate(snw_arena *arena, snw_space *space, int32_t count, span *spans) {
    uint8_t sides[SNW_MAX_POINTS][SNW_MAX_POINTS] = {{0}}; // 1 for a span, and 1 more for each triangle on it
    snw_cell *triangles = NULL, *edges = NULL;
    int32_t span_count = join_points(space->points, count, spans);
    for (const span *s = spans; s < spans + span_count; s++)
        sides[SNW_MIN(s->a, s->b)][SNW_MAX(s->a, s->b)] = 1;
    for (const span *s = spans; s < spans + span_count; s++) {
        uint8_t a = SNW_MIN(s->a, s->b), b = SNW_MAX(s->a, s->b);
        for (int32_t c = b + 1; c < count; c++) {
            snw_cell cell = {.points = {a, b, (uint8_t)c}}, *slot;
            if (!sides[a][c] || !sides[b][c] || !make_triangle(space->points, count, &cell) ||
                !(slot = SNW_PUSH(arena, snw_cell, triangles, space->triangle_count)))
                continue;
            *slot = cell;
            sides[a][b]++, sides[a][c]++, sides[b][c]++;
        }
    }
    for (const span *s = spans; s < spans + span_count; s++) {
        snw_cell *edge = sides[SNW_MIN(s->a, s->b)][SNW_MAX(s->a, s->b)] < 3
                             ? SNW_PUSH(arena, snw_cell, edges, space->edge_count)
                             : NULL;
        if (edge)
            *edge = (snw_cell){.points = {s->a, s->b}};
    }
    space->triangles = triangles;
    space->edges = edges;
}

static bool place_points(snw_graph_builder *b, snw_node *node) {
    snw_space *space = &node->space;
    int32_t faults = b->fault_count;
    for (int axis = 0; axis < (node->kind == SNW_NODE_BLEND2D ? 2 : 1); axis++) {
        double low = SNW_MAX_MAGNITUDE, high = -SNW_MAX_MAGNITUDE;
        for (int32_t i = 0; i < node->child_count; i++) {
            const snw_record *point = node->children[i]->record;
            if (!snw_is_usable(point->node.at[axis]))
                snw_fault(b, point, "at", "it is NaN or too large");
            snw_note_range(b, axis ? node->record->node.y : node->record->node.x, point->node.at[axis]);
            low = SNW_MIN(low, point->node.at[axis]);
            high = SNW_MAX(high, point->node.at[axis]);
        }
        // The axes are often in unlike units, such as metres a second and degrees.
        space->origin[axis] = low;
        space->scale[axis] = high > low ? 1 / (high - low) : 0;
        for (int32_t i = 0; i < node->child_count; i++)
            space->points[i][axis] = (node->children[i]->record->node.at[axis] - low) * space->scale[axis];
    }
    for (int32_t i = 0; i < node->child_count; i++)
        for (int32_t j = 0; j < i; j++)
            if (squared_distance(space->points[i], space->points[j]) < FLAT * FLAT)
                snw_fault(b, node->children[i]->record, "at", "point %d is at the same place", j);
    return b->fault_count == faults;
}

void snw_compile_space(snw_graph_builder *b, snw_node *node) {
    snw_arena *arena = &b->graph->arena;
    size_t count = (size_t)node->child_count;
    span *spans = snw_allocate(&arena->allocator, count * count / 2, sizeof(span));
    node->space.points = snw_arena_allocate(arena, count, sizeof *node->space.points);
    arena->failed |= !spans;
    if (!arena->failed && place_points(b, node))
        triangulate(arena, &node->space, node->child_count, spans);
    snw_release(&arena->allocator, spans);
}

static void weigh_outline(const snw_space *space, const double *p, float *weights) {
    const snw_cell *nearest = NULL;
    double least = 0, where = 0;
    for (int32_t i = 0; i < space->edge_count; i++) {
        const snw_cell *edge = &space->edges[i];
        const double *a = space->points[edge->points[0]], *b = space->points[edge->points[1]];
        double u = along(a, b, p);
        u = u < FLAT ? 0 : u > 1 - FLAT ? 1 : u;
        // The squared distance, less the part that all edges share, which would swamp it for a point far away.
        double x = a[0] + (b[0] - a[0]) * u, y = a[1] + (b[1] - a[1]) * u,
               distance = x * (x - 2 * p[0]) + y * (y - 2 * p[1]);
        if (!nearest || distance < least)
            nearest = edge, least = distance, where = u;
    }
    weights[nearest ? nearest->points[0] : 0] = (float)(1 - where);
    if (nearest)
        weights[nearest->points[1]] = (float)where;
}

void snw_space_weights(const snw_space *space, int32_t point_count, float x, float y, float *weights) {
    const double p[2] = {(x - space->origin[0]) * space->scale[0], (y - space->origin[1]) * space->scale[1]};
    for (int32_t i = 0; i < point_count; i++)
        weights[i] = 0;
    for (int32_t i = 0; i < space->triangle_count; i++) {
        const snw_cell *cell = &space->triangles[i];
        double w[3] = {cell_weight(cell, 0, p), cell_weight(cell, 1, p), cell_weight(cell, 2, p)};
        if (w[0] < -FLAT || w[1] < -FLAT || w[2] < -FLAT)
            continue;
        for (int corner = 0; corner < 3; corner++)
            w[corner] = w[corner] < FLAT ? 0 : w[corner];
        double share = 1 / (w[0] + w[1] + w[2]);
        for (int corner = 0; corner < 3; corner++)
            weights[cell->points[corner]] = (float)(w[corner] * share);
        return;
    }
    weigh_outline(space, p, weights);
}
