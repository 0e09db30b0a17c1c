// Skeletons that are written out as text, for tests of how roles are found.
#ifndef TESTS_SUPPORT_FIGURES_H
#define TESTS_SUPPORT_FIGURES_H

#include "support/retargeting.h"

#include <stdlib.h>

enum { FIGURE_JOINTS = 96 };

// Joints are parted by ";". Each is "NAME X Y Z" in model space, in centimetres, and hangs from the one before it
// unless it starts with "PARENT:". A name with "<" is made twice: with "L", and mirrored with "R". One with "#" is too,
// with "1" and "2". "=ROLE" after the place gives the role in the file's table, and "~RADIUS" gives it a skin.
typedef struct figure_rig {
    snw_skeleton *skeleton;
    int32_t count;
    snw_joint joints[FIGURE_JOINTS];
    snw_bind binds[FIGURE_JOINTS];
    snw_vec3 places[FIGURE_JOINTS];
    const char *roles[FIGURE_JOINTS];
    char names[FIGURE_JOINTS][48], role_names[FIGURE_JOINTS][32];
} figure_rig;

static inline void spell_figure_name(char *out, size_t size, const char *text, size_t length, int side) {
    snprintf(out, size, "%.*s", (int)length, text);
    for (char *c = out; *c; c++) {
        if (*c == '<')
            *c = "LR"[side];
        if (*c == '#')
            *c = "12"[side];
    }
}

static inline int32_t figure_joint(const figure_rig *f, const char *name) {
    for (int32_t j = 0; j < f->count; j++)
        if (strcmp(f->names[j], name) == 0)
            return j;
    return SNW_NONE;
}

static inline int32_t add_figure_joint(figure_rig *f, const char *text, int32_t parent, int side, snw_quat turned) {
    size_t length = strcspn(text, " :");
    if (text[length] == ':') {
        char name[48];
        spell_figure_name(name, sizeof name, text, length, side);
        parent = figure_joint(f, name);
        assert_int_not_equal(parent, SNW_NONE);
        text += length + 1;
        length = strcspn(text, " ");
    }
    int32_t j = f->count++;
    assert_true(j < FIGURE_JOINTS);
    spell_figure_name(f->names[j], sizeof f->names[j], text, length, side);
    char *rest;
    snw_vec3 place;
    place.x = strtof(text + length, &rest) * (side ? -1.0f : 1.0f);
    place.y = strtof(rest, &rest);
    place.z = strtof(rest, &rest);
    f->places[j] = snw_quat_rotate(turned, snw_vec3_scale(place, 0.01f));
    snw_vec3 local = parent == SNW_NONE ? f->places[j] : snw_vec3_sub(f->places[j], f->places[parent]);
    f->joints[j] = (snw_joint){f->names[j], parent, {local, snw_quat_identity(), {1, 1, 1}}};
    snw_transform inward = {snw_vec3_scale(f->places[j], -1), snw_quat_identity(), {1, 1, 1}};
    f->binds[j] = (snw_bind){.joint = j, .inverse_bind = snw_matrix_from_transform(inward)};
    rest += strspn(rest, " ");
    if (*rest == '~')
        f->binds[j].radius = strtof(rest + 1, NULL) / 100;
    if (*rest == '=') {
        const char *prefix =
            strpbrk(text, "<#") < text + length && strpbrk(text, "<#") ? (side ? "right_" : "left_") : "";
        snprintf(f->role_names[j], sizeof f->role_names[j], "%s%.*s", prefix, (int)strcspn(rest + 1, ";"), rest + 1);
        f->roles[j] = f->role_names[j];
    }
    return j;
}

static inline void make_turned_figure(figure_rig *f, const char *text, snw_quat turned) {
    memset(f, 0, sizeof *f);
    int32_t last[2] = {SNW_NONE, SNW_NONE};
    for (; *text; text += strcspn(text, ";"), text += strspn(text, "; ")) {
        const char *name = text + (text[strcspn(text, " :")] == ':' ? strcspn(text, ":") : 0);
        bool is_paired = strcspn(name, "<#") < strcspn(name, " ");
        last[0] = add_figure_joint(f, text, last[0], 0, turned);
        last[1] = is_paired ? add_figure_joint(f, text, last[1], 1, turned) : last[0];
    }
    snw_error error;
    snw_skeleton_desc desc = {.size = sizeof desc,
                              .joints = f->joints,
                              .joint_count = f->count,
                              .binds = f->binds,
                              .bind_count = f->count,
                              .roles = f->roles};
    f->skeleton = expect_made(snw_skeleton_create(&desc, &error), &error);
}

static inline void make_figure(figure_rig *f, const char *text) {
    make_turned_figure(f, text, snw_quat_identity());
}

#define FIGURE_TRUNK "hips 0 100 0; spine 0 115 0; chest 0 135 0; neck 0 150 0; head 0 160 0;"
#define FIGURE_ARMS "chest:upperarm.< 18 145 0; forearm.< 46 145 -1; hand.< 71 145 0;"
#define FIGURE_LEGS "hips:thigh.< 10 95 0; shin.< 10 50 1; foot.< 10 8 0; toe.< 10 2 14;"

#endif
