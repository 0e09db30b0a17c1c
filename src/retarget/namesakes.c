// Finding the source's joint, or channel, that has the name of one of the target's.
#include "retarget/retarget.h"

#include "core/error.h"
#include "sinew/avatar.h"

#include <string.h>

// Joints

// The source's joints that share each name, as lists in the order of the joints. A joint leaves its list once taken.
typedef struct name_lists {
    snw_name_table lists; // from a name without its namespace
    int32_t *firsts;      // by list
    int32_t *nexts;       // by joint
    bool *is_taken;
} name_lists;

static bool list_by_name(const snw_skeleton *source, snw_arena *arena, name_lists *out) {
    int32_t count = source->data.joint_count;
    *out = (name_lists){.firsts = SNW_NEW(arena, int32_t, count),
                        .nexts = SNW_NEW(arena, int32_t, count),
                        .is_taken = SNW_NEW(arena, bool, count)};
    for (int32_t j = count - 1; j >= 0 && !arena->failed; j--) {
        const char *name = snw_without_namespace(source->data.joints[j].name);
        if (!snw_name_table_add(&out->lists, arena, name, j))
            return false;
        int32_t list = snw_name_table_find(&out->lists, name);
        out->nexts[j] = list == j ? SNW_NONE : out->firsts[list];
        out->firsts[list] = j;
    }
    return !arena->failed;
}

// Joints of one name are told apart by their parents, and then by their order.
static int32_t find_under_same_parent(const snw_retargeter *r, name_lists *names, int32_t joint) {
    const snw_skeleton *source = r->source.skeleton;
    const char *name = r->target.skeleton->data.joints[joint].name;
    int32_t parent = snw_parent_of(r->target.skeleton, joint);
    int32_t list = snw_name_table_find(&names->lists, snw_without_namespace(name));
    if (list == SNW_NONE || (parent != SNW_NONE && r->namesakes[parent] == SNW_NONE))
        return SNW_NONE;
    int32_t source_parent = parent != SNW_NONE ? r->namesakes[parent] : SNW_NONE;
    // The namespace must be that of the joint which the name finds, as a file may hold two characters.
    int32_t found = snw_skeleton_find_joint(source, name);
    for (int32_t *link = &names->firsts[list]; found != SNW_NONE && *link != SNW_NONE; link = &names->nexts[*link]) {
        int32_t other = *link;
        if (names->is_taken[other] || snw_parent_of(source, other) != source_parent)
            continue;
        if (strcmp(source->data.joints[other].name, source->data.joints[found].name) == 0) {
            *link = names->nexts[other];
            return other;
        }
    }
    return SNW_NONE;
}

// Whether no other joint of its rig has a better claim to its name.
static bool owns_name(const snw_skeleton *skeleton, int32_t joint) {
    return snw_skeleton_find_joint(skeleton, skeleton->data.joints[joint].name) == joint;
}

static int32_t find_namesake(const snw_retargeter *r, name_lists *names, int32_t joint) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    const char *name = target->data.joints[joint].name;
    int32_t found = snw_skeleton_find_joint(source, name);
    int32_t sibling = find_under_same_parent(r, names, joint);
    if (sibling != SNW_NONE)
        return sibling;
    return owns_name(target, joint) ? found : SNW_NONE;
}

bool snw_find_namesakes(snw_retargeter *r) {
    const snw_skeleton *target = r->target.skeleton;
    r->namesakes = SNW_NEW(&r->arena, int32_t, target->data.joint_count);
    snw_arena scratch = snw_arena_make(&r->arena.allocator);
    name_lists names;
    bool has_memory = r->namesakes && list_by_name(r->source.skeleton, &scratch, &names);
    bool is_one_rig = snw_skeleton_equal(r->source.skeleton, target);
    for (int32_t j = 0; has_memory && j < target->data.joint_count; j++) {
        r->namesakes[j] = is_one_rig ? j : find_namesake(r, &names, j);
        if (r->namesakes[j] != SNW_NONE)
            names.is_taken[r->namesakes[j]] = true;
    }
    snw_arena_free(&scratch);
    return has_memory;
}

// Channels

// What follows a dot may only tell sides or copies apart, as in "blink.L" and "smile.001".
static bool is_mere_suffix(const char *text) {
    bool is_side = text[0] && !text[1] && strchr("lrLR", text[0]);
    return is_side || text[strspn(text, "0123456789")] == 0;
}

// A morph's channel is named "MESH.MORPH". This is MORPH in small letters, or NULL if the arena fails. A morph that has
// only a number, or Blender's "Key 1", keeps its mesh's name, since it has nothing to do with another mesh's.
static const char *morph_key(const char *channel, snw_arena *arena) {
    char *key = snw_arena_string(arena, snw_without_namespace(channel));
    if (!key)
        return NULL;
    for (char *c = key; *c; c++)
        *c = snw_small_letter(*c);
    const char *start = key;
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(dot + 1, '.')) {
        bool is_unnamed = strncmp(dot + 1, "key ", strlen("key ")) == 0;
        if (!is_mere_suffix(dot + 1) && !is_unnamed)
            start = dot + 1;
    }
    return start;
}

static bool list_morphs(const snw_skeleton *skeleton, snw_arena *arena, snw_name_table *out) {
    for (int32_t c = 0; c < skeleton->data.channel_count; c++) {
        const char *key = morph_key(skeleton->data.channels[c].name, arena);
        if (!key || !snw_name_table_add(out, arena, key, c))
            return false;
    }
    return true;
}

// An expression "blink" and a morph "Face.blink" match the same channel, which would count twice if the first drives
// the second. The expression keeps a channel that has its very name, and the morph keeps any other.
static void match_expression_once(snw_retargeter *r, const snw_expression *expression) {
    int32_t from = r->channels[expression->channel];
    if (from == SNW_NONE)
        return;
    const char *name = r->target.skeleton->data.channels[expression->channel].name;
    bool has_its_name = strcmp(name, r->source.skeleton->data.channels[from].name) == 0;
    for (int32_t m = 0; m < expression->morph_count; m++) {
        int32_t morph = expression->morphs[m].channel;
        if (r->channels[morph] == from)
            r->channels[has_its_name ? morph : expression->channel] = SNW_NONE;
    }
}

bool snw_match_channels(snw_retargeter *r) {
    const snw_skeleton *source = r->source.skeleton;
    const snw_skeleton *target = r->target.skeleton;
    bool is_one_rig = snw_skeleton_equal(source, target); // whose names need not be unique
    snw_arena scratch = snw_arena_make(&r->arena.allocator);
    snw_name_table morphs = {0};
    bool has_memory = list_morphs(source, &scratch, &morphs);
    for (int32_t c = 0; has_memory && c < target->data.channel_count; c++) {
        const char *name = target->data.channels[c].name;
        r->channels[c] = is_one_rig ? c : snw_skeleton_find_channel(source, name);
        if (r->channels[c] == SNW_NONE)
            r->channels[c] = snw_name_table_find(&morphs, morph_key(name, &scratch));
        has_memory = !scratch.failed;
    }
    const snw_avatar_desc *avatar = target->data.avatar;
    for (int32_t i = 0; has_memory && avatar && i < avatar->expression_count; i++)
        match_expression_once(r, &avatar->expressions[i]);
    snw_arena_free(&scratch);
    return has_memory;
}

// A channel is not lost if the rig has its morph, even though another mesh's copy of it may be the one that plays.
static bool list_lost_channels(const snw_retargeter *r, const snw_clip *clip, snw_arena *arena, snw_report *report) {
    const snw_skeleton_desc *source = &r->source.skeleton->data;
    snw_name_table morphs = {0};
    if (!list_morphs(r->target.skeleton, arena, &morphs))
        return false;
    snw_moved_parts moved = {0};
    char names[400] = "";
    size_t used = 0;
    int32_t count = 0;
    for (int32_t c = 0; c < source->channel_count; c++) {
        const char *name = source->channels[c].name;
        if (snw_name_table_find(&morphs, morph_key(name, arena)) != SNW_NONE)
            continue;
        if (clip && !moved.channels && !snw_find_moved_parts(clip, arena, &moved))
            return false;
        if (clip && !moved.channels[c])
            continue;
        snw_format(names + used, sizeof names - used, "%s%s", count++ > 0 ? ", " : "", name);
        used = strlen(names);
    }
    if (count > 0)
        snw_report_format(report, SNW_WARNING, "the rig has no morph or channel for %d of the clip's: %s%s", count,
                          names, used + 1 == sizeof names ? "..." : "");
    return !arena->failed;
}

bool snw_warn_of_lost_channels(const snw_retargeter *r, const snw_clip *clip, snw_report *report) {
    if (!report)
        return true;
    snw_arena scratch = snw_arena_make(&r->arena.allocator);
    bool has_memory = list_lost_channels(r, clip, &scratch, report);
    snw_arena_free(&scratch);
    return has_memory;
}
