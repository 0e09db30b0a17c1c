// Telling the user what matching has guessed, and what it was unsure of.
#include "retarget/retarget.h"

#include "retarget/stance.h"

static void add_remark(snw_retargeter *r, snw_severity severity, const char *format, ...) SNW_PRINTF(3, 4);

// It is also a comment of the map, and so must stay on one line.
static void add_remark(snw_retargeter *r, snw_severity severity, const char *format, ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if ((uint8_t)*c < ' ')
            *c = '?';
    snw_remark *remark = SNW_PUSH(&r->arena, snw_remark, r->remarks, r->remark_count);
    if (remark)
        *remark = (snw_remark){.severity = severity, .text = snw_arena_string(&r->arena, text)};
}

static void remark_on_doubts(snw_retargeter *r, const snw_humanoid *body, const char *which) {
    for (int32_t i = 0; i < body->doubt_count; i++) {
        const snw_doubt *doubt = &body->doubts[i];
        if (doubt->role == SNW_NONE)
            add_remark(r, SNW_WARNING, "unsure of the %s: %s", which, doubt->why);
        else
            add_remark(r, SNW_WARNING, "unsure of the %s's %s: %s", which, snw_name_of_role(doubt->role).text,
                       doubt->why);
    }
}

// A guess that turns the clip is a warning until the user has confirmed it. A rig's own rest pose is no guess.
static void remark_on_stance(snw_retargeter *r, const snw_map_choices *choices) {
    const snw_humanoid *source = &r->source;
    bool is_frame = source->stance == SNW_STANCE_FRAME;
    bool guesses_up = source->is_turned && snw_is_zero_vector(choices->up);
    bool guesses_front = source->facing != 0 && snw_is_zero_vector(choices->front);
    if (guesses_up || guesses_front) {
        bool is_sure = !guesses_up && source->is_level && !is_frame;
        add_remark(r, is_sure ? SNW_NOTE : SNW_WARNING,
                   "the source was found to have %s up and to face %s; if that is wrong, give its up and its front",
                   snw_axis_name(snw_up_in_file(source)), snw_axis_name(snw_front_in_file(source)));
    }
    if (is_frame)
        add_remark(r, SNW_NOTE, "the source does not stand in its rest pose, so it is measured in its frame at %.2f s",
                   (double)source->stance_time);
}

bool snw_make_remarks(snw_retargeter *r, const snw_map_choices *choices, snw_report *report) {
    if (r->by_role)
        remark_on_stance(r, choices);
    if (r->by_role || r->is_misfit) {
        remark_on_doubts(r, &r->source, "source");
        remark_on_doubts(r, &r->target, "target");
    }
    if (r->arena.failed)
        return false;
    for (int32_t i = 0; i < r->remark_count; i++)
        snw_report_format(report, r->remarks[i].severity, "%s", r->remarks[i].text);
    return true;
}
