#include "cli/retarget_report.h"

#include "common/json.h"
#include "common/paths.h"

static double centimetres(float length) {
    return (double)length * 100;
}

static double percent_of_leg(const snw_retarget_quality *q, float length) {
    return q->leg_length > 0 ? (double)(length / q->leg_length) * 100 : 0;
}

static double percent_of_arm(const snw_retarget_quality *q, float length) {
    return q->arm_length > 0 ? (double)(length / q->arm_length) * 100 : 0;
}

static const snw_skeleton_desc *source_skeleton(const retarget_report *report) {
    return snw_skeleton_data(snw_clip_data(report->clip)->skeleton);
}

static bool is_unmatched(const retarget_report *report, int32_t source_joint) {
    return snw_retargeter_target_joint(report->retargeter, source_joint) == SNW_NONE;
}

void retarget_print_map(const retarget_report *report) {
    fputs(snw_retargeter_map(report->retargeter), stdout);
}

static void print_unmatched(const retarget_report *report) {
    const snw_skeleton_desc *source = source_skeleton(report);
    fputs("\nunmatched:", stdout);
    int32_t count = 0;
    for (int32_t joint = 0; joint < source->joint_count; joint++) {
        if (!is_unmatched(report, joint))
            continue;
        fputs(count == 0 ? " " : ", ", stdout);
        cli_print_text(stdout, source->joints[joint].name);
        count++;
    }
    puts(count == 0 ? " none" : "");
}

void retarget_print_full(const retarget_report *report) {
    const snw_retarget_quality *q = &report->quality;
    retarget_print_map(report);
    print_unmatched(report);
    if (q->has_limbs)
        printf("limbs: within %.2f degrees of the source's, before IK\n", q->limb_degrees);
    if (q->has_feet) {
        printf("slide: %.2f cm in the worst of %d contacts; %.2f cm in the source; at most %.2f%% of a leg more\n",
               centimetres(q->slide), q->contact_count, centimetres(q->source_slide),
               percent_of_leg(q, q->added_slide));
        printf("penetration: %.2f cm, or %.2f%% of a leg\n", centimetres(q->penetration),
               percent_of_leg(q, q->penetration));
    }
    if (q->has_mesh)
        printf("sole penetration: %.2f cm\n", centimetres(q->sole_penetration));
    if (q->has_feet) {
        printf("floor: floats by %.2f%% of a leg, and sinks by %.2f%%\n", percent_of_leg(q, q->floating),
               percent_of_leg(q, q->sinking));
        printf("trunk: within %.2f degrees of the source's\n", q->trunk_degrees);
        printf("hands: within %.2f%% of an arm where they meet\n", percent_of_arm(q, q->hand_gap));
    }
    printf("stretch: %.2f cm more than in the source\n", centimetres(q->stretch));
}

void retarget_print_heading(void) {
    printf("%-20s %-24s %6s %8s %8s %9s %7s %7s %6s %7s %7s %7s %10s %6s %7s\n", "file", "onto", "limb", "contacts",
           "slide cm", "source cm", "added %", "sink cm", "sink %", "sole cm", "float %", "under %", "stretch cm",
           "trunk", "hands %");
}

void retarget_print_row(const retarget_report *report) {
    const snw_retarget_quality *q = &report->quality;
    printf("%-20.20s %-24.24s", cli_file_name(report->source_path), cli_file_name(report->rig_path));
    if (q->has_limbs)
        printf(" %6.2f", q->limb_degrees);
    if (q->has_feet)
        printf(" %8d %8.2f %9.2f %7.2f %7.2f %6.2f", q->contact_count, centimetres(q->slide),
               centimetres(q->source_slide), percent_of_leg(q, q->added_slide), centimetres(q->penetration),
               percent_of_leg(q, q->penetration));
    if (q->has_mesh)
        printf(" %7.2f", centimetres(q->sole_penetration));
    else if (q->has_feet)
        printf(" %7s", "-");
    if (q->has_feet)
        printf(" %7.2f %7.2f %10.2f %6.2f %7.2f", percent_of_leg(q, q->floating), percent_of_leg(q, q->sinking),
               centimetres(q->stretch), q->trunk_degrees, percent_of_arm(q, q->hand_gap));
    putchar('\n');
}

static json_t *unmatched_json(const retarget_report *report) {
    const snw_skeleton_desc *source = source_skeleton(report);
    json_t *names = json_array();
    for (int32_t joint = 0; joint < source->joint_count; joint++)
        if (is_unmatched(report, joint))
            cli_json_append(&names, cli_json_string(source->joints[joint].name));
    return names;
}

static void add_feet(json_t **line, const snw_retarget_quality *q) {
    cli_json_set(line, "contacts", json_integer(q->contact_count));
    cli_json_set(line, "leg_cm", cli_json_number(centimetres(q->leg_length)));
    cli_json_set(line, "slide_cm", cli_json_number(centimetres(q->slide)));
    cli_json_set(line, "source_slide_cm", cli_json_number(centimetres(q->source_slide)));
    cli_json_set(line, "added_slide_percent", cli_json_number(percent_of_leg(q, q->added_slide)));
    cli_json_set(line, "penetration_cm", cli_json_number(centimetres(q->penetration)));
    cli_json_set(line, "penetration_percent", cli_json_number(percent_of_leg(q, q->penetration)));
    cli_json_set(line, "floating_percent", cli_json_number(percent_of_leg(q, q->floating)));
    cli_json_set(line, "sinking_percent", cli_json_number(percent_of_leg(q, q->sinking)));
    cli_json_set(line, "trunk_degrees", cli_json_number(q->trunk_degrees));
    cli_json_set(line, "hands_percent", cli_json_number(percent_of_arm(q, q->hand_gap)));
    if (q->has_mesh)
        cli_json_set(line, "sole_penetration_cm", cli_json_number(centimetres(q->sole_penetration)));
}

int retarget_print_json(cli_context *cli, const retarget_report *report) {
    json_t *line = json_object();
    cli_json_set(&line, "file", cli_json_string(report->source_path));
    cli_json_set(&line, "clip", cli_json_string(snw_clip_data(report->clip)->name));
    cli_json_set(&line, "onto", cli_json_string(report->rig_path));
    cli_json_set(&line, "map", cli_json_string(snw_retargeter_map(report->retargeter)));
    cli_json_set(&line, "unmatched", unmatched_json(report));
    cli_json_set(&line, "stretch_cm", cli_json_number(centimetres(report->quality.stretch)));
    if (report->quality.has_limbs)
        cli_json_set(&line, "limb_degrees", cli_json_number(report->quality.limb_degrees));
    if (report->quality.has_feet)
        add_feet(&line, &report->quality);
    return cli_json_print(cli, line);
}
