// A map as text: lines of "ROLE: SOURCE -> TARGET".
//
// A name that could not be read back as it is stands in double quotes, where \" is a quote, \\ a backslash and \x0a a
// byte.
#include "retarget/retarget.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

snw_joint_pair snw_retargeter_role(const snw_retargeter *retargeter, const char *role) {
    int32_t index = role ? snw_role_of_name(role) : SNW_NONE;
    if (index == SNW_NONE)
        return (snw_joint_pair){.source = SNW_NONE, .target = SNW_NONE};
    return (snw_joint_pair){.source = retargeter->source.joints[index], .target = retargeter->target.joints[index]};
}

const char *snw_retargeter_map(const snw_retargeter *retargeter) {
    return retargeter->map;
}

// It cuts the text short in place.
static char *without_blanks(char *text) {
    text += strspn(text, " \t\r");
    for (size_t length = strlen(text); length > 0 && strchr(" \t\r", text[length - 1]); length--)
        text[length - 1] = 0;
    return text;
}

static bool refuse_role(const char *name, snw_error *error) {
    snw_role_name names[SNW_ROLE_COUNT];
    snw_suggestion suggestion = {.wanted = name};
    snw_suggestion_offer(&suggestion, "joint");
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        names[role] = snw_name_of_role(role);
        snw_suggestion_offer(&suggestion, names[role].text);
    }
    return snw_fail(error, SNW_ERROR_DATA, "no role \"%s\"%s", name, snw_suggestion_text(&suggestion));
}

// Just after the quoted name that `text` begins with, or NULL if it begins with none.
static const char *skip_quoted(const char *text) {
    if (*text != '"')
        return NULL;
    for (text++; *text && *text != '"'; text++)
        if (text[0] == '\\' && text[1])
            text++;
    return *text ? text + 1 : NULL;
}

// The byte that text such as "x0a" stands for, or 0.
static char hex_byte(const char *text) {
    if (text[0] != 'x' || !text[1])
        return 0;
    const char digits[] = {text[1], text[2], 0};
    if (strspn(digits, "0123456789abcdefABCDEF") != 2)
        return 0;
    return (char)strtol(digits, NULL, 16);
}

// `quoted` is all one quoted name. NULL if the arena fails.
static const char *unquote(snw_arena *arena, const char *quoted) {
    char *name = SNW_NEW(arena, char, strlen(quoted));
    if (!name)
        return NULL;
    char *end = name;
    for (const char *c = quoted + 1; *c != '"'; c++) {
        if (c[0] == '\\' && hex_byte(c + 1)) {
            *end++ = hex_byte(c + 1);
            c += strlen("x0a");
            continue;
        }
        if (c[0] == '\\' && (c[1] == '\\' || c[1] == '"'))
            c++;
        *end++ = *c;
    }
    return name;
}

// Nothing at all means no joint.
static bool read_map_joint(const snw_skeleton *skeleton, const char *which, const char *written, snw_arena *arena,
                           int32_t *joint, snw_error *error) {
    *joint = SNW_NONE;
    if (!written[0])
        return true;
    const char *after_quotes = skip_quoted(written);
    const char *name = after_quotes && !*after_quotes ? unquote(arena, written) : written;
    if (!name)
        return snw_fail_memory(error);
    *joint = snw_skeleton_find_joint(skeleton, name);
    if (*joint == SNW_NONE) // the quotes may be part of the name
        *joint = snw_skeleton_find_joint(skeleton, written);
    if (*joint == SNW_NONE)
        return snw_fail(error, SNW_ERROR_DATA, "the %s has no joint \"%s\"%s", which, name,
                        snw_suggest_joint(skeleton, &(snw_suggestion){.wanted = name}));
    return true;
}

// The first arrow that is not inside a quoted source, or NULL.
static char *find_arrow(char *sides) {
    const char *after_quotes = skip_quoted(sides + strspn(sides, " \t"));
    char *arrow = after_quotes ? strstr(sides + (after_quotes - sides), "->") : NULL;
    return arrow ? arrow : strstr(sides, "->");
}

static bool read_map_line(char *line, const snw_skeleton *source, const snw_skeleton *target, snw_arena *arena,
                          snw_map_choices *out, snw_error *error) {
    char *colon = strchr(line, ':');
    char *arrow = colon ? find_arrow(colon + 1) : NULL;
    if (!arrow)
        return snw_fail(error, SNW_ERROR_DATA, "expected \"ROLE: SOURCE -> TARGET\"");
    *colon = 0;
    *arrow = 0;
    const char *role_name = without_blanks(line);
    int32_t role = snw_role_of_name(role_name);
    if (role == SNW_NONE && strcmp(role_name, "joint") != 0)
        return refuse_role(role_name, error);
    snw_joint_pair pair;
    if (!read_map_joint(source, "source", without_blanks(colon + 1), arena, &pair.source, error) ||
        !read_map_joint(target, "target", without_blanks(arrow + 2), arena, &pair.target, error))
        return false;
    if (role != SNW_NONE) {
        out->source_roles[role] = pair.source;
        out->target_roles[role] = pair.target;
        out->has_roles = true;
        return true;
    }
    snw_joint_pair *added = SNW_PUSH(arena, snw_joint_pair, out->pairs, out->pair_count);
    if (!added)
        return snw_fail_memory(error);
    *added = pair;
    return true;
}

bool snw_read_map(const char *text, const snw_skeleton *source, const snw_skeleton *target, snw_arena *arena,
                  snw_map_choices *out, snw_error *error) {
    *out = (snw_map_choices){0};
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++) {
        out->source_roles[role] = SNW_UNCHOSEN;
        out->target_roles[role] = SNW_UNCHOSEN;
    }
    char *next = snw_arena_string(arena, text);
    if (!next)
        return snw_fail_memory(error);
    for (int32_t number = 1; next; number++) {
        char *line = next;
        next = strchr(line, '\n');
        if (next)
            *next++ = 0;
        line = without_blanks(line);
        if (line[0] == 0 || line[0] == '#')
            continue;
        if (!read_map_line(line, source, target, arena, out, error)) {
            snw_error_prefix(error, "map line %d", number);
            return false;
        }
    }
    return true;
}

// Without `text` it only counts.
typedef struct map_writer {
    const snw_retargeter *retargeter;
    char *text;
    size_t length;
} map_writer;

static void put_map_text(map_writer *w, const char *text) {
    if (w->text)
        memcpy(w->text + w->length, text, strlen(text));
    w->length += strlen(text);
}

// Whether a byte is part of a control character. Those from U+0080 to U+009F take two.
static bool is_control(const char *name, size_t at) {
    const uint8_t *c = (const uint8_t *)name + at;
    if (c[0] == 0xC2)
        return c[1] >= 0x80 && c[1] < 0xA0;
    if (at > 0 && c[-1] == 0xC2 && c[0] >= 0x80)
        return c[0] < 0xA0;
    return c[0] < ' ' || c[0] == 0x7F;
}

static bool needs_quotes(const char *name) {
    size_t length = strlen(name);
    if (length == 0 || name[0] == '"' || name[0] == ' ' || name[length - 1] == ' ' || strstr(name, "->"))
        return true;
    for (size_t i = 0; i < length; i++)
        if (is_control(name, i))
            return true;
    return false;
}

static void put_quoted(map_writer *w, const char *name) {
    put_map_text(w, "\"");
    for (size_t i = 0; name[i]; i++) {
        char text[8] = {name[i]};
        if (is_control(name, i))
            snw_format(text, sizeof text, "\\x%02x", (unsigned)(uint8_t)name[i]);
        else if (name[i] == '"' || name[i] == '\\')
            put_map_text(w, "\\");
        put_map_text(w, text);
    }
    put_map_text(w, "\"");
}

static void put_map_joint(map_writer *w, const snw_skeleton *skeleton, int32_t joint) {
    if (joint == SNW_NONE)
        return;
    put_map_text(w, " ");
    const char *name = skeleton->data.joints[joint].name;
    if (needs_quotes(name))
        put_quoted(w, name);
    else
        put_map_text(w, name);
}

static void put_map_line(map_writer *w, const char *role, int32_t source, int32_t target) {
    if (source == SNW_NONE && target == SNW_NONE)
        return;
    put_map_text(w, role);
    put_map_text(w, ":");
    put_map_joint(w, w->retargeter->source.skeleton, source);
    put_map_text(w, " ->");
    put_map_joint(w, w->retargeter->target.skeleton, target);
    put_map_text(w, "\n");
}

// Every role that either rig has, and then every other joint of the source, so that only the gaps need filling.
static void put_draft(map_writer *w) {
    const snw_retargeter *r = w->retargeter;
    for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
        put_map_line(w, snw_name_of_role(role).text, r->source.joints[role], r->target.joints[role]);
    for (int32_t j = 0; j < r->source.skeleton->data.joint_count; j++)
        if (snw_role_of_joint(&r->source, j) == SNW_NONE)
            put_map_line(w, "joint", j, r->target_joints[j]);
}

static void put_map(map_writer *w, const snw_map_choices *choices) {
    const snw_retargeter *r = w->retargeter;
    put_map_text(w, "# ROLE: SOURCE -> TARGET\n");
    for (int32_t i = 0; i < r->remark_count; i++) {
        put_map_text(w, "# ");
        put_map_text(w, r->remarks[i].text);
        put_map_text(w, "\n");
    }
    if (r->is_misfit) {
        put_draft(w);
    } else if (r->by_role) {
        for (int32_t role = 0; role < SNW_ROLE_COUNT; role++)
            put_map_line(w, snw_name_of_role(role).text, r->source.joints[role], r->target.joints[role]);
        for (int32_t i = 0; i < choices->pair_count; i++)
            put_map_line(w, "joint", choices->pairs[i].source, choices->pairs[i].target);
    } else {
        for (int32_t j = 0; j < r->source.skeleton->data.joint_count; j++)
            put_map_line(w, "joint", j, r->target_joints[j]);
    }
}

const char *snw_write_map(snw_retargeter *retargeter, const snw_map_choices *choices) {
    map_writer counting = {.retargeter = retargeter};
    put_map(&counting, choices);
    map_writer writing = {.retargeter = retargeter, .text = SNW_NEW(&retargeter->arena, char, counting.length + 1)};
    put_map(&writing, choices);
    return writing.text;
}
