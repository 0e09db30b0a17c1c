// A greedy triangulation: the nearest pairs of points are joined first, wherever nothing is in the way.
#include "graph/nodes/triangulation.h"

#include "sinew/limits.h"

#include <math.h>
#include <stdlib.h>

// The weight of a corner at (x, y) is `planes[corner] . (x, y, 1)`.
typedef struct snw_triangle {
    uint8_t corners[3];
    double planes[3][3];
} snw_triangle;

typedef struct snw_outline_edge {
    uint8_t from;
    uint8_t to;
} snw_outline_edge;

typedef struct snw_line_point {
    double x;
    int32_t index;
} snw_line_point;

// A line that may be drawn between two points. `from` comes first by its place, so that ties between edges do not
// depend on the order in which the points were listed.
typedef struct candidate_edge {
    double squared_length;
    snw_point2 from_place;
    snw_point2 to_place;
    uint8_t from;
    uint8_t to;
} candidate_edge;

const uint8_t *snw_triangle_corners(const snw_triangulation *space, int32_t triangle) {
    return space->triangles[triangle].corners;
}

// Twice the signed area of a triangle.
static double double_area(snw_point2 a, snw_point2 b, snw_point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// How far along the line from a to b is the place nearest to p.
static double fraction_along(snw_point2 a, snw_point2 b, snw_point2 p) {
    double x = b.x - a.x;
    double y = b.y - a.y;
    return ((p.x - a.x) * x + (p.y - a.y) * y) / (x * x + y * y);
}

static int compare_places(snw_point2 a, snw_point2 b) {
    if (a.x != b.x)
        return a.x < b.x ? -1 : 1;
    if (a.y != b.y)
        return a.y < b.y ? -1 : 1;
    return 0;
}

static int compare_edges(const void *left, const void *right) {
    const candidate_edge *a = left;
    const candidate_edge *b = right;
    if (a->squared_length != b->squared_length)
        return a->squared_length < b->squared_length ? -1 : 1;
    int order = compare_places(a->from_place, b->from_place);
    return order != 0 ? order : compare_places(a->to_place, b->to_place);
}

static bool passes_through(const candidate_edge *edge, snw_point2 point) {
    if (fabs(double_area(edge->from_place, edge->to_place, point)) >= SNW_FLAT * edge->squared_length)
        return false;
    double along = fraction_along(edge->from_place, edge->to_place, point);
    return along > 0 && along < 1;
}

// Whether the ends of `other` lie on opposite sides of the line through `edge`.
static bool separates(const candidate_edge *edge, const candidate_edge *other) {
    const double rounding = 1e-20;
    double one_side = double_area(edge->from_place, edge->to_place, other->from_place);
    double other_side = double_area(edge->from_place, edge->to_place, other->to_place);
    return one_side * other_side < -rounding;
}

static bool crosses(const candidate_edge *a, const candidate_edge *b) {
    bool shares_an_end = a->from == b->from || a->from == b->to || a->to == b->from || a->to == b->to;
    return !shares_an_end && separates(a, b) && separates(b, a);
}

static bool is_blocked(const snw_triangulation *space, const candidate_edge *edge, const candidate_edge *kept,
                       int32_t kept_count) {
    for (int32_t i = 0; i < space->point_count; i++)
        if (i != edge->from && i != edge->to && passes_through(edge, space->points[i]))
            return true;
    for (int32_t i = 0; i < kept_count; i++)
        if (crosses(edge, &kept[i]))
            return true;
    return false;
}

// Returns how many edges it kept, at the front.
static int32_t join_points(const snw_triangulation *space, candidate_edge *edges) {
    const snw_point2 *points = space->points;
    int32_t total = 0;
    for (int32_t a = 0; a < space->point_count; a++) {
        for (int32_t b = 0; b < space->point_count; b++) {
            if (compare_places(points[a], points[b]) < 0)
                edges[total++] = (candidate_edge){.squared_length = snw_squared_distance2(points[a], points[b]),
                                                  .from_place = points[a],
                                                  .to_place = points[b],
                                                  .from = (uint8_t)a,
                                                  .to = (uint8_t)b};
        }
    }
    qsort(edges, (size_t)total, sizeof *edges, compare_edges);
    int32_t kept = 0;
    for (int32_t i = 0; i < total; i++)
        if (!is_blocked(space, &edges[i], edges, kept))
            edges[kept++] = edges[i];
    return kept;
}

static double corner_weight(const snw_triangle *triangle, int corner, snw_point2 p) {
    const double *plane = triangle->planes[corner];
    return plane[0] * p.x + plane[1] * p.y + plane[2];
}

static bool is_inside(const snw_triangle *triangle, snw_point2 p) {
    return corner_weight(triangle, 0, p) > SNW_FLAT && corner_weight(triangle, 1, p) > SNW_FLAT &&
           corner_weight(triangle, 2, p) > SNW_FLAT;
}

// Fills in the planes. Returns false if the triangle has no area, or has smaller ones inside it.
static bool complete_triangle(const snw_triangulation *space, snw_triangle *triangle) {
    const snw_point2 *points = space->points;
    const uint8_t *corners = triangle->corners;
    double whole = double_area(points[corners[0]], points[corners[1]], points[corners[2]]);
    if (fabs(whole) < SNW_FLAT * SNW_FLAT)
        return false;
    for (int corner = 0; corner < 3; corner++) {
        snw_point2 b = points[corners[(corner + 1) % 3]];
        snw_point2 c = points[corners[(corner + 2) % 3]];
        triangle->planes[corner][0] = (b.y - c.y) / whole;
        triangle->planes[corner][1] = (c.x - b.x) / whole;
        triangle->planes[corner][2] = (b.x * c.y - c.x * b.y) / whole;
    }
    for (int32_t i = 0; i < space->point_count; i++)
        if (is_inside(triangle, points[i]))
            return false;
    return true;
}

// Indexed by the lower point, and then the higher.
typedef struct edge_table {
    bool is_joined[SNW_MAX_POINTS][SNW_MAX_POINTS];
    uint8_t triangle_count[SNW_MAX_POINTS][SNW_MAX_POINTS];
} edge_table;

// Each triangle is found once, from the edge between its two lowest points.
static void add_triangles_on(snw_triangulation *space, edge_table *table, uint8_t a, uint8_t b, snw_arena *arena) {
    for (int32_t c = b + 1; c < space->point_count; c++) {
        snw_triangle triangle = {.corners = {a, b, (uint8_t)c}};
        if (!table->is_joined[a][c] || !table->is_joined[b][c] || !complete_triangle(space, &triangle))
            continue;
        snw_triangle *added = SNW_PUSH(arena, snw_triangle, space->triangles, space->triangle_count);
        if (!added)
            return;
        *added = triangle;
        table->triangle_count[a][b]++;
        table->triangle_count[a][c]++;
        table->triangle_count[b][c]++;
    }
}

static void find_triangles(snw_triangulation *space, const candidate_edge *edges, int32_t count, snw_arena *arena) {
    edge_table table = {.is_joined = {{false}}};
    for (const candidate_edge *edge = edges; edge < edges + count; edge++)
        table.is_joined[SNW_MIN(edge->from, edge->to)][SNW_MAX(edge->from, edge->to)] = true;
    for (const candidate_edge *edge = edges; edge < edges + count; edge++)
        add_triangles_on(space, &table, SNW_MIN(edge->from, edge->to), SNW_MAX(edge->from, edge->to), arena);

    for (const candidate_edge *edge = edges; edge < edges + count; edge++) {
        bool is_inner = table.triangle_count[SNW_MIN(edge->from, edge->to)][SNW_MAX(edge->from, edge->to)] >= 2;
        if (is_inner)
            continue;
        snw_outline_edge *added = SNW_PUSH(arena, snw_outline_edge, space->outline, space->outline_count);
        if (added)
            *added = (snw_outline_edge){.from = edge->from, .to = edge->to};
    }
}

static snw_line_point *sort_along_line(const snw_point2 *points, int32_t count, snw_arena *arena) {
    for (int32_t i = 0; i < count; i++)
        if (points[i].y != 0)
            return NULL;
    snw_line_point *line = count > 1 ? SNW_NEW(arena, snw_line_point, count) : NULL;
    for (int32_t i = 0; line && i < count; i++) {
        int32_t rank = 0;
        for (int32_t j = 0; j < count; j++)
            rank += points[j].x < points[i].x;
        line[rank] = (snw_line_point){.x = points[i].x, .index = i};
    }
    return line;
}

snw_triangulation snw_triangulate(const snw_point2 *points, int32_t count, snw_arena *arena) {
    snw_triangulation space = {.points = points, .point_count = count, .line = sort_along_line(points, count, arena)};
    if (space.line)
        return space;
    candidate_edge *edges = snw_allocate(&arena->allocator, (size_t)(count * count / 2), sizeof *edges);
    if (edges)
        find_triangles(&space, edges, join_points(&space, edges), arena);
    else
        arena->failed = true;
    snw_release(&arena->allocator, edges);
    return space;
}

static double snap_to_ends(double along) {
    if (along < SNW_FLAT)
        return 0;
    return along > 1 - SNW_FLAT ? 1 : along;
}

static void weigh_on_line(const snw_triangulation *space, double x, float *weights) {
    const snw_line_point *from = space->line;
    for (int32_t i = 1; i < space->point_count - 1; i++)
        from += x >= space->line[i].x;
    const snw_line_point *to = from + 1;
    double length = to->x - from->x;
    double along = snap_to_ends((x - from->x) * length / (length * length));
    for (const snw_line_point *point = space->line; point < space->line + space->point_count; point++)
        weights[point->index] = 0;
    weights[from->index] = (float)(1 - along);
    weights[to->index] = (float)along;
}

static void weigh_on_outline(const snw_triangulation *space, snw_point2 p, float *weights) {
    const snw_outline_edge *nearest = NULL;
    double least_distance = 0;
    double nearest_along = 0;
    for (int32_t i = 0; i < space->outline_count; i++) {
        const snw_outline_edge *edge = &space->outline[i];
        snw_point2 a = space->points[edge->from];
        snw_point2 b = space->points[edge->to];
        double along = snap_to_ends(fraction_along(a, b, p));
        double x = a.x + (b.x - a.x) * along;
        double y = a.y + (b.y - a.y) * along;
        // The squared distance, less the part that all edges share, which would swamp it for a point far away.
        double distance = x * (x - 2 * p.x) + y * (y - 2 * p.y);
        if (!nearest || distance < least_distance) {
            nearest = edge;
            least_distance = distance;
            nearest_along = along;
        }
    }
    if (!nearest) { // the space has one point
        weights[0] = 1;
        return;
    }
    weights[nearest->from] = (float)(1 - nearest_along);
    weights[nearest->to] = (float)nearest_along;
}

// Returns false if the point is outside the triangle.
static bool weigh_in_triangle(const snw_triangle *triangle, snw_point2 p, float *weights) {
    double own[3] = {corner_weight(triangle, 0, p), corner_weight(triangle, 1, p), corner_weight(triangle, 2, p)};
    if (own[0] < -SNW_FLAT || own[1] < -SNW_FLAT || own[2] < -SNW_FLAT)
        return false;
    for (int corner = 0; corner < 3; corner++)
        if (own[corner] < SNW_FLAT) // a clip with next to no weight is not worth sampling
            own[corner] = 0;
    double scale = 1 / (own[0] + own[1] + own[2]);
    for (int corner = 0; corner < 3; corner++)
        weights[triangle->corners[corner]] = (float)(own[corner] * scale);
    return true;
}

void snw_weigh_points(const snw_triangulation *space, snw_point2 at, float *weights) {
    if (space->line) {
        weigh_on_line(space, at.x, weights);
        return;
    }
    for (int32_t i = 0; i < space->point_count; i++)
        weights[i] = 0;
    for (int32_t i = 0; i < space->triangle_count; i++)
        if (weigh_in_triangle(&space->triangles[i], at, weights))
            return;
    weigh_on_outline(space, at, weights);
}
