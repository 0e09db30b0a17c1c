#include "viewer/model/map.h"

#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

role_name map_role(int32_t index) {
    static const char *const middle[] = {"joint", "hips", "chest", "neck", "head"};
    static const char *const limbs[] = {"shoulder",  "upper_arm", "lower_arm", "hand",
                                        "upper_leg", "lower_leg", "foot",      "toes"};
    static const char *const digits[] = {"thumb", "index", "middle", "ring", "little"};
    enum { MIDDLE = 5, LIMBS = 8, DIGITS = 5, BONES = 3 };
    role_name name = {{0}};
    int32_t limb = index - MIDDLE;
    int32_t bone = limb - 2 * LIMBS;
    if (index < MIDDLE)
        snprintf(name.text, sizeof name.text, "%s", middle[index]);
    else if (limb < 2 * LIMBS)
        snprintf(name.text, sizeof name.text, "%s_%s", limb < LIMBS ? "left" : "right", limbs[limb % LIMBS]);
    else if (bone < 2 * DIGITS * BONES)
        snprintf(name.text, sizeof name.text, "%s_%s_%d", bone < DIGITS * BONES ? "left" : "right",
                 digits[bone / BONES % DIGITS], bone % BONES + 1);
    return name;
}

snw_joint_pair map_role_joints(const snw_retargeter *retargeter, int32_t role) {
    char line_start[sizeof(role_name) + 2];
    snprintf(line_start, sizeof line_start, "\n%s:", map_role(role).text);
    if (!strstr(snw_retargeter_map(retargeter), line_start))
        return (snw_joint_pair){.source = SNW_NONE, .target = SNW_NONE};
    return snw_retargeter_role(retargeter, map_role(role).text);
}

static int32_t guess_role(const snw_retargeter *retargeter, snw_joint_pair pair) {
    int32_t guess = 0;
    for (int32_t role = 1; *map_role(role).text; role++) {
        snw_joint_pair held = map_role_joints(retargeter, role);
        if (pair.source != SNW_NONE && held.source == pair.source)
            return role;
        if (pair.target != SNW_NONE && held.target == pair.target)
            guess = role;
    }
    return guess;
}

static bool is_control(char c) {
    return (unsigned char)c < ' ' || c == 0x7F;
}

static bool needs_quotes(const char *name) {
    for (const char *c = name; *c; c++)
        if (is_control(*c))
            return true;
    return name[0] == '"' || name[0] == ' ' || name[strlen(name) - 1] == ' ' || strstr(name, "->");
}

static void add_name(text_buffer *line, const char *name) {
    if (!*name)
        return;
    text_add(line, " ");
    if (!needs_quotes(name)) {
        text_add(line, name);
        return;
    }
    text_add(line, "\"");
    for (const char *c = name; *c; c++) {
        if (is_control(*c))
            text_format(line, "\\x%02x", (unsigned)*c);
        else
            text_format(line, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    text_add(line, "\"");
}

// Whether a line begins with the first `length` bytes of another, but for blanks.
static bool begins_alike(const char *line, const char *other, size_t length) {
    for (const char *c = other; c != other + length; c++) {
        line += strspn(line, " \t");
        if (*c != ' ' && *line++ != *c)
            return false;
    }
    return true;
}

// The last such line counts, so that is the one to replace. It gives the text's length if there is none.
static size_t find_line(const char *text, const char *line, size_t length) {
    size_t found = strlen(text);
    for (size_t at = text_bom_length(text); text[at]; at += strspn(text + at, "\r\n")) {
        if (begins_alike(text + at, line, length))
            found = at;
        at += strcspn(text + at, "\r\n");
    }
    return found;
}

static void write_line(edits *e, edited_file *map, const char *role, const char *source, const char *target) {
    const char *old = map->value ? json_string_value(map->value) : "";
    const char *ending = strstr(old, "\r\n") ? "\r\n" : "\n";
    text_buffer line = {0};
    text_format(&line, "%s:", role);
    size_t subject = line.length;
    add_name(&line, source);
    text_add(&line, " ->");
    if (strcmp(role, "joint") == 0)
        subject = line.length;
    add_name(&line, target);

    text_buffer text = {.has_failed = line.has_failed};
    text_add(&text, old);
    size_t at = line.has_failed ? 0 : find_line(old, line.bytes, subject);
    if (old[at]) {
        text_replace(&text, at, at + strcspn(old + at, "\r\n"), line.bytes, line.length);
    } else if (!line.has_failed) {
        text_add(&text, at > text_bom_length(old) && !strchr("\r\n", old[at - 1]) ? ending : "");
        text_add(&text, line.bytes);
        text_add(&text, ending);
    }
    json_t *value = text.has_failed ? NULL : json_string(text.bytes);
    if (value)
        edits_set(e, (entry_address){.file = map}, value);
    free(text.bytes);
    free(line.bytes);
}

static void write_pair(edits *e, edited_file *map, const map_rigs *rigs, int32_t role, snw_joint_pair pair) {
    const char *source = pair.source != SNW_NONE ? rigs->source->joints[pair.source].name : "";
    const char *target = pair.target != SNW_NONE ? rigs->target->joints[pair.target].name : "";
    write_line(e, map, map_role(role).text, source, target);
}

void map_pair(edits *e, edited_file *map, const map_rigs *rigs, int32_t role, snw_joint_pair pair) {
    if (role == SNW_NONE)
        role = guess_role(rigs->retargeter, pair);
    // A joint has one role, so any other that holds it lets go.
    for (int32_t other = 1; role != 0 && *map_role(other).text; other++) {
        snw_joint_pair held = map_role_joints(rigs->retargeter, other);
        snw_joint_pair left = {.source = held.source == pair.source ? SNW_NONE : held.source,
                               .target = held.target == pair.target ? SNW_NONE : held.target};
        if (other != role && (left.source != held.source || left.target != held.target))
            write_pair(e, map, rigs, other, left);
    }
    write_pair(e, map, rigs, role, pair);
}
