// A node that plays whichever frames of its takes suit what the game wishes for. graph/match/matcher.h explains it.
#include "graph/compile/compiler.h"
#include "graph/match/matcher.h"
#include "graph/modifiers/modifier.h"
#include "graph/update/emit.h"

#include <string.h>

#define USUAL_RESPONSE 0.2f
#define USUAL_MATCH_FADE 0.25f
#define SHORTEST_TAKE (3 * SNW_MATCH_FRAME)

static void compile_wishes(snw_graph_builder *builder, const snw_record *record, snw_matcher *matcher) {
    const snw_node_desc *desc = &record->node;
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        matcher->has_path |= desc->path[i] != NULL;
        matcher->path[i] = snw_resolve_point(builder, (snw_value){.param = desc->path[i]}, record, "path");
    }
    if (matcher->has_path && !(desc->path[0] && desc->path[1] && desc->path[2]))
        snw_fault(&builder->faults, record, "path", "it needs the names of three parameters");
    if (matcher->has_path == snw_is_value_given(desc->move))
        snw_fault(&builder->faults, record, "move", "it needs either a velocity here, or a \"path\"");
    matcher->move = snw_resolve_point(builder, desc->move, record, "move");
    matcher->face = snw_resolve_point(builder, desc->face, record, "face");
    matcher->tag = snw_resolve_number(builder, desc->x, record, "tag");
}

static void compile_match_settings(snw_graph_builder *builder, const snw_record *record, snw_matcher *matcher) {
    const snw_value_range seconds = {0.01f, 10};
    const snw_value_range weights = {0, 1000};
    const snw_node_desc *desc = &record->node;
    matcher->response = desc->response != 0 ? desc->response : USUAL_RESPONSE;
    matcher->fade = desc->fade != 0 ? desc->fade : USUAL_MATCH_FADE;
    snw_check_range(builder, matcher->response, seconds, record, "response");
    snw_check_range(builder, matcher->fade, seconds, record, "fade");
    for (int32_t i = 0; desc->match_weights && i < SNW_MATCH_FEATURE_GROUPS; i++)
        snw_check_range(builder, desc->match_weights[i], weights, record, "weights");
    if (desc->joint_count > SNW_MAX_MATCHED_JOINTS)
        snw_fault_limit(&builder->faults, record, "joints to match", SNW_MAX_MATCHED_JOINTS);
    for (int32_t i = 0; i < desc->joint_count; i++)
        snw_resolve_joint(builder, desc->joints[i], record, "joints");
}

static bool check_take(snw_graph_builder *builder, const snw_node *take) {
    const snw_record *record = take->record;
    const snw_node_desc *desc = &record->node;
    int32_t faults_before = builder->faults.count;
    if (snw_kind_of_node(desc) != SNW_NODE_CLIP || !desc->clip || snw_is_value_given(desc->speed) ||
        snw_is_value_given(desc->phase))
        snw_fault(&builder->faults, record, NULL, "a take must be a clip, with no speed or phase of its own");
    if (desc->tag < 0 || desc->tag >= SNW_MAX_MATCH_TAGS)
        snw_fault(&builder->faults, record, "tag", "%d is not from 0 to %d", desc->tag, SNW_MAX_MATCH_TAGS - 1);
    if (desc->skip_count > SNW_MAX_SKIPS)
        snw_fault_limit(&builder->faults, record, "ranges to skip", SNW_MAX_SKIPS);
    for (int32_t i = 0; i < desc->skip_count; i++) {
        snw_skip skip = desc->skips[i];
        if (!(skip.start >= 0 && skip.start < skip.end && skip.end <= SNW_MAX_SECONDS))
            snw_fault(&builder->faults, record, "skip", "[%g, %g] is not a start and a later end, in seconds",
                      (double)skip.start, (double)skip.end);
    }
    return builder->faults.count == faults_before;
}

// A take without a name is called as its clip is. If another has that name, it gets its index too. NULL if memory runs
// out.
static const char *take_name(snw_arena *arena, const snw_machine *machine, const snw_node *take) {
    const snw_node_desc *desc = &take->record->node;
    if (desc->name || snw_name_table_find(&machine->state_names, desc->clip) == SNW_NONE)
        return desc->name ? desc->name : desc->clip;
    size_t size = strlen(desc->clip) + sizeof " (2147483647)";
    char *name = SNW_NEW(arena, char, size);
    if (name)
        snw_format(name, size, "%s (%d)", desc->clip, machine->state_count);
    return name;
}

static void compile_takes(snw_graph_builder *builder, const snw_node *node, const snw_node_context *context,
                          snw_matcher *matcher) {
    snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < node->child_count && !snw_is_out_of_memory(builder); i++) {
        snw_node *take = node->children[i];
        const char *name = check_take(builder, take) ? take_name(&graph->arena, node->machine, take) : NULL;
        snw_node_context inside = *context;
        if (!name || !snw_add_state(builder, node->machine, take, name, &inside))
            continue;
        take->is_take = true;
        snw_compile_node(builder, take, &inside);
        matcher->tag_count = SNW_MAX(matcher->tag_count, take->record->node.tag + 1);
    }
}

static void compile_match(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_graph *graph = builder->graph;
    const snw_record *record = node->record;
    if (node->child_count == 0)
        snw_fault(&builder->faults, record, "match", "it needs at least one take");
    if (context->is_difference) {
        snw_fault(&builder->faults, record, "match", "it plays whole poses, so it cannot be added to another");
        return;
    }
    if (!graph->layers[context->layer].moves_root)
        snw_caution(
            &builder->faults, record,
            "its layer does not move the root, so the character never goes or turns; give that \"root_motion\"");
    snw_matcher *matcher = SNW_NEW(&graph->arena, snw_matcher, 1);
    snw_machine *machine = matcher ? snw_add_machine(builder, node, context) : NULL;
    if (!machine)
        return;
    matcher->machine = machine;
    matcher->at = snw_reserve_words(context, sizeof(snw_match_state) / sizeof(uint32_t));
    machine->matcher = matcher;
    machine->has_inertia = true;
    graph->keeps_placement = true;
    SNW_APPEND(builder, graph->matchers, graph->matcher_count, matcher);
    compile_wishes(builder, record, matcher);
    compile_match_settings(builder, record, matcher);
    compile_takes(builder, node, context, matcher);
    if (matcher->tag_count > 1 && !record->node.x)
        snw_fault(&builder->faults, record, "tag", "its takes have tags, so it needs the parameter that selects one");
    snw_widen_slider(builder, record->node.x, (float)(matcher->tag_count - 1));
    if (machine->state_count > 0 && !snw_is_out_of_memory(builder))
        snw_choose_start(machine, 0);
}

// Such ranges are most likely in frames.
static void warn_of_idle_skips(snw_graph_builder *builder, const snw_node *take, const snw_timed_clip *clip) {
    const snw_node_desc *desc = &take->record->node;
    for (int32_t i = 0; i < desc->skip_count; i++)
        if (snw_ticks(desc->skips[i].start) >= clip->length)
            snw_caution(&builder->faults, take->record, "[%g, %g] skips nothing, since the take lasts %g s",
                        (double)desc->skips[i].start, (double)desc->skips[i].end, snw_seconds(clip->length));
}

static bool count_frames(snw_graph_builder *builder, snw_matcher *matcher) {
    snw_graph *graph = builder->graph;
    int32_t take_count = matcher->machine->state_count;
    matcher->first_frames = SNW_NEW(&graph->arena, int32_t, take_count + 1);
    for (int32_t take = 0; matcher->first_frames && take < take_count; take++) {
        const snw_timed_clip *clip = snw_take_clip(graph, matcher, take);
        if (clip->length < SHORTEST_TAKE) {
            snw_fault(&builder->faults, snw_take_node(matcher, take)->record, NULL,
                      "\"%s\" lasts %g s, and a take must last 0.1 s or more", clip->detail.clip,
                      snw_seconds(clip->length));
            return false;
        }
        warn_of_idle_skips(builder, snw_take_node(matcher, take), clip);
        int64_t end = matcher->first_frames[take] + clip->length / SNW_MATCH_FRAME + 1;
        if (end > SNW_MAX_MATCHED_FRAMES) {
            snw_fault_limit(&builder->faults, matcher->machine->node->record, "frames to match",
                            SNW_MAX_MATCHED_FRAMES);
            return false;
        }
        matcher->first_frames[take + 1] = (int32_t)end;
    }
    return matcher->first_frames != NULL;
}

// False if the index is not that of these takes.
static bool find_points(snw_matcher *matcher, const snw_match_index *index) {
    int32_t frame_count = matcher->first_frames[matcher->machine->state_count];
    if (!index || index->tag_count != matcher->tag_count || index->point_count < frame_count)
        return false;
    for (int32_t point = 0; point < index->point_count; point++) {
        int32_t frame = index->frames[point];
        if (frame < 0 || frame >= frame_count)
            return false;
        matcher->points[frame] = point;
    }
    return true;
}

static void index_matcher(snw_graph_builder *builder, snw_matcher *matcher) {
    snw_graph *graph = builder->graph;
    snw_record *record = &graph->records[matcher->machine->node->record - graph->records];
    if (!count_frames(builder, matcher))
        return;
    if (builder->cook_index) {
        record->match_index = builder->cook_index(builder, matcher);
        if (!record->match_index)
            return;
    }
    matcher->points = SNW_NEW(&graph->arena, int32_t, matcher->first_frames[matcher->machine->state_count]);
    matcher->trees = SNW_NEW(&graph->arena, snw_search_tree, matcher->tag_count);
    matcher->usual_heights = SNW_NEW(&graph->arena, float, matcher->tag_count);
    if (snw_is_out_of_memory(builder))
        return;
    if (!find_points(matcher, record->match_index)) {
        snw_fault(&builder->faults, record, "match", "its stored features are not those of its takes");
        return;
    }
    matcher->index = record->match_index;
    matcher->ground = snw_make_ground_axes(matcher->index->front, graph->skeleton->data.axes);
    for (int32_t tag = 0; tag < matcher->tag_count; tag++) {
        matcher->trees[tag] = snw_make_search_tree(matcher->index, tag, &graph->arena);
        if (matcher->tag_count > 1)
            matcher->usual_heights[tag] = snw_mean_feature(matcher->index, tag, SNW_HEIGHT_FEATURE);
    }
}

// A swap would play frames by the features of others.
static void refuse_swapped_takes(snw_graph_builder *builder, const snw_record *record) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < record->set.swap_count; i++) {
        const char *name = record->set.swaps[i].clip;
        if (graph->clips[snw_name_table_find(&graph->clip_names, name)].is_take)
            snw_fault(&builder->faults, record, name, SNW_SWAPPED_TAKE, name);
    }
}

void snw_index_matchers(snw_graph_builder *builder) {
    const snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.record_count; i++)
        if (graph->records[i].kind == SNW_RECORD_SET)
            refuse_swapped_takes(builder, &graph->records[i]);
    for (int32_t i = 0; i < graph->matcher_count && !snw_is_out_of_memory(builder); i++)
        index_matcher(builder, graph->matchers[i]);
}

static bool is_valid_steering(const snw_steering *steering) {
    return snw_are_usable(steering, sizeof *steering / sizeof(float)) && fabsf(steering->haste) <= 0.5f;
}

static bool is_valid_match_state(const snw_matcher *matcher, const snw_match_state *state) {
    if (state->until_search < 0 || state->until_search > SNW_SEARCH_TICKS)
        return false;
    if (state->since_search < 0 || state->since_search > SNW_SEARCH_TICKS)
        return false;
    if (!snw_is_usable_vector(state->move) || !snw_is_usable_vector(state->face))
        return false;
    uint32_t frame_count = (uint32_t)matcher->first_frames[matcher->machine->state_count];
    if ((uint32_t)state->jumped_from >= frame_count || (uint32_t)state->jumped_to >= frame_count)
        return false;
    if (!snw_is_usable_vector(state->velocity))
        return false;
    return state->tag >= 0 && state->tag < matcher->tag_count && is_valid_steering(&state->steering) &&
           is_valid_steering(&state->aim);
}

static bool is_valid_match(const snw_node *node, const uint8_t *tree) {
    return is_valid_match_state(node->machine->matcher, snw_match_state_in(node->machine->matcher, tree));
}

// The takes that are playing are saved as any machine's states are.
static void stream_match(const snw_node *node, uint8_t *tree, snw_stream *stream) {
    const snw_matcher *matcher = node->machine->matcher;
    snw_match_state state = *snw_match_state_in(matcher, tree);
    SNW_STREAM(stream, state);
    if (stream->mode == SNW_STREAM_READ && is_valid_match_state(matcher, &state))
        *snw_match_state_in(matcher, tree) = state;
}

const snw_node_type snw_match_node =
    SNW_NODE_TYPE(.compile = compile_match, .enter = NULL, .weigh = NULL, .phase_child = NULL, .emit = snw_emit_machine,
                  .held_poses = snw_machine_held_poses, .is_valid = is_valid_match, .stream = stream_match,
                  .pack_version = SNW_GRAPH_V5);
