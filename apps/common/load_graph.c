#include "common/cli.h"

#include "characters/characters.h"

#include <string.h>

snw_graph *cli_load_graph(cli_context *cli, const char *path, const snw_load_desc *desc) {
    snw_load_desc flags = desc ? *desc : cli_load_desc(cli);
    snw_error error;
    snw_graph *graph = NULL;
    if (path && snw_is_graph_file(path, &flags)) {
        graph = snw_graph_load(path, &flags, &error);
    } else {
        snw_model *model = cli_load_model(cli, path ? path : "mannequin", &flags);
        if (!model)
            return NULL;
        graph = path ? snw_graph_from_model(model, NULL, &error) : mannequin_graph_create(model, &error);
        snw_model_destroy(model);
    }
    // The report has printed the first fault along with the rest, unless the load ended before the graph was read.
    bool is_reported = false;
    for (int32_t i = 0; !graph && i < snw_report_count(cli->report); i++)
        is_reported |= strcmp(snw_report_message(cli->report, i), error.message) == 0;
    cli_print_warnings(cli);
    if (!graph && !is_reported)
        cli_fail_error(cli, &error);
    return graph;
}
