// The compiler's messages, and the look-ups that give them.
#include "graph/compile.h"

#include "core/number.h"

static void describe(const snw_graph_builder *b, const snw_record *record, const char *key, char *out, size_t size) {
    static const char *const kinds[] = {"",     "parameter",       "clip",     "mask",  "layer",
                                        "node", "transition from", "modifier", "socket"};
    char place[400] = "";
    if (record && record->any.where) {
        snw_format(place, sizeof place, "%s%s%s: ", record->any.where, key ? "." : "", key ? key : "");
    } else if (record) {
        const char *name = record->type == SNW_RECORD_MODIFIER ? NULL : record->param.name; // the others begin alike
        snw_format(place, sizeof place, "%s%s%s%s%s%s: ", kinds[record->type], name ? " \"" : "", name ? name : "",
                   name ? "\"" : "", key ? ", " : "", key ? key : "");
    }
    snw_format(out, size, "%s%s%s", b->desc.name ? b->desc.name : "", b->desc.name ? ": " : "", place);
}

void snw_fault_error(snw_graph_builder *b, const snw_record *record, const char *key, const snw_error *error) {
    char place[600];
    describe(b, record, key, place, sizeof place);
    snw_report_format(b->desc.report, SNW_FAULT, "%s%s", place, error->message);
    if (b->fault_count++ == 0)
        snw_set_error(&b->first_fault, error->status, "%s%s", place, error->message);
}

void snw_fault(snw_graph_builder *b, const snw_record *record, const char *key, const char *format, ...) {
    snw_error error = {.status = SNW_ERROR_DATA};
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    snw_fault_error(b, record, key, &error);
}

void snw_fault_limit(snw_graph_builder *b, const snw_record *record, const char *what, int64_t limit) {
    snw_error error;
    snw_set_error(&error, SNW_ERROR_LIMIT, "more than %lld %s, which is the limit", (long long)limit, what);
    snw_fault_error(b, record, NULL, &error);
}

void snw_graph_add_fault(snw_graph_builder *builder, snw_status status, const char *where, const char *message) {
    snw_error error;
    snw_set_error(&error, status, "%s%s%s", where ? where : "", where ? ": " : "", message ? message : "");
    if (builder)
        snw_fault_error(builder, NULL, NULL, &error);
}

void snw_caution(snw_graph_builder *b, const snw_record *record, const char *format, ...) {
    char place[600], message[sizeof(snw_error)];
    describe(b, record, NULL, place, sizeof place);
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_report_format(b->desc.report, SNW_WARNING, "%s%s", place, message);
}

int32_t snw_resolve_name(snw_graph_builder *b, const snw_name_table *names, const char *name, const char *kind,
                         const snw_record *record, const char *key) {
    int32_t index = snw_name_table_find(names, name);
    snw_suggestion suggestion = {.wanted = name};
    if (index == SNW_NONE && b->fault_count < SNW_FAULTS_IN_DETAIL)
        snw_suggestion_offer_table(&suggestion, names);
    if (!name)
        snw_fault(b, record, key, "it needs the name of a %s", kind);
    else if (index == SNW_NONE)
        snw_fault(b, record, key, "no %s \"%s\"%s", kind, name, snw_suggestion_text(&suggestion));
    return index;
}

bool snw_claim_name(snw_graph_builder *b, snw_name_table *names, const char *name, int32_t index,
                    const snw_record *record) {
    if (!name || !*name)
        snw_fault(b, record, NULL, "it needs a name");
    else if (snw_name_table_find(names, name) != SNW_NONE)
        snw_fault(b, record, NULL, "the name \"%s\" is used twice", name);
    else
        return snw_name_table_add(names, &b->graph->arena, name, index);
    return false;
}

void snw_note_range(snw_graph_builder *b, const char *param, float value) {
    int32_t index = snw_name_table_find(&b->graph->param_names, param);
    if (index == SNW_NONE || !snw_is_usable(value))
        return;
    snw_param_info *info = &b->graph->params[index].info;
    info->low = SNW_MIN(info->low, value);
    info->high = SNW_MAX(info->high, value);
}

snw_operand snw_resolve_value(snw_graph_builder *b, snw_value value, float fallback, float low, float high,
                              const snw_record *record, const char *key) {
    snw_operand operand = {SNW_NONE, fallback};
    if (value.param) {
        int32_t index = snw_resolve_name(b, &b->graph->param_names, value.param, "parameter", record, key);
        snw_param_type type = index == SNW_NONE ? SNW_PARAM_FLOAT : b->graph->params[index].info.type;
        if (type != SNW_PARAM_FLOAT && type != SNW_PARAM_BOOL)
            snw_fault(b, record, key, "parameter \"%s\" is a %s, but this needs a number", value.param,
                      type == SNW_PARAM_VEC3 ? "vector" : "trigger");
        else if (index != SNW_NONE)
            operand.slot = b->graph->params[index].slot;
    } else if (value.is_literal && !(value.literal.x >= low && value.literal.x <= high)) {
        snw_fault(b, record, key, "%g is not from %g to %g", (double)value.literal.x, (double)low, (double)high);
    } else if (value.is_literal) {
        operand.literal = value.literal.x;
    }
    return operand;
}

const snw_mask *snw_resolve_mask(snw_graph_builder *b, const char *name, const snw_record *record, float *at_root) {
    int32_t index = name ? snw_resolve_name(b, &b->mask_names, name, "mask", record, "mask") : SNW_NONE;
    const snw_mask *mask = index == SNW_NONE ? NULL : b->graph->masks[index];
    *at_root = mask ? snw_mask_weight(mask, b->root_joint) : 1;
    return mask;
}
