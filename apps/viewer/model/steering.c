#include "viewer/model/steering.h"

#include "viewer/model/diagram.h"

#include "sinew/attach.h"

const snw_node_desc *find_match_node(const snw_world *world, snw_instance instance) {
    const snw_graph *graph = snw_get_graph(world, instance);
    snw_match_status status;
    if (snw_get_match(world, instance, &status) == SNW_OK && status.state != SNW_NONE) {
        const snw_graph_record *take = snw_graph_record_data(graph, record_of(graph, SNW_RECORD_NODE, status.state));
        return snw_graph_record_data(graph, take->parent)->node;
    }
    for (int32_t i = 0; graph && i < snw_graph_data(graph)->record_count; i++)
        if (record_is_match(snw_graph_record_data(graph, i)))
            return snw_graph_record_data(graph, i)->node;
    return NULL;
}

bool can_steer(const snw_node_desc *match) {
    return match && (match->move.param || match->path[0]);
}

static void set_vector(snw_world *world, snw_instance instance, const char *param, snw_vec3 value) {
    if (param)
        snw_set_vec3(world, instance, snw_graph_find_param(snw_get_graph(world, instance), param), value);
}

// The one that it is turning to.
static snw_vec3 find_facing(const snw_world *world, snw_instance instance) {
    snw_match_status status;
    snw_matrix placement;
    snw_get_match(world, instance, &status);
    snw_get_placement(world, instance, &placement);
    if (status.state == SNW_NONE)
        return snw_vec3_make(0, 0, 0);
    return snw_matrix_vector(&placement, status.wanted.facings[SNW_MATCH_PLACES - 1]);
}

static void tell(snw_world *world, snw_instance instance, const snw_node_desc *match, snw_vec3 velocity,
                 snw_vec3 facing) {
    set_vector(world, instance, match->move.param, velocity);
    set_vector(world, instance, match->face.param, facing);
    snw_matrix placement;
    snw_get_placement(world, instance, &placement);
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        snw_vec3 ahead = snw_vec3_scale(velocity, (float)(i + 1) / SNW_MATCH_PLACES);
        set_vector(world, instance, match->path[i], snw_vec3_add(snw_matrix_position(&placement), ahead));
    }
}

void steer(steering *s, steering_input input, snw_world *world, const snw_instance *instances, int32_t count) {
    bool was_active = s->is_active;
    s->is_active = snw_vec3_length(input.move) > 0 || snw_vec3_length(input.face) > 0 || input.holds_facing;
    const snw_node_desc *match = s->is_active || was_active ? find_match_node(world, instances[0]) : NULL;
    if (!can_steer(match))
        return;
    if (!input.holds_facing || snw_vec3_length(input.face) > 0)
        s->held_facing = input.face;
    else if (snw_vec3_length(s->held_facing) == 0)
        s->held_facing = find_facing(world, instances[0]);
    snw_vec3 velocity = snw_vec3_scale(input.move, input.runs ? s->run_speed : s->walk_speed);
    for (int32_t i = 0; i < count; i++)
        tell(world, instances[i], match, velocity, s->held_facing);
}
