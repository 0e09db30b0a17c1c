// The scripts of `sinew run`, decoded as snw_text_load would.
#include "harness.h"

#include "common/script.h"
#include "io/load/load.h"

static void run(const cli_script *script, snw_world *world, snw_instance instance) {
    for (int32_t frame = 1; frame <= 9; frame++) {
        cli_script_apply(script, frame, world, &instance, 1);
        snw_world_update(world, 0.1f);
    }
    fuzz_drive(world, instance);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    snw_instance instance = instances[FUZZ_BUSY];
    cli_context cli = {.report = snw_report_create(NULL, NULL)};
    cli_script script;
    snw_loader loader;
    snw_import file;
    if (snw_loader_begin(&loader, NULL, NULL) && snw_loader_open_memory(&loader, data, size, &file) &&
        snw_import_decode_text(&file) &&
        cli_script_parse(&cli, "script", (char *)file.bytes, snw_get_graph(world, instance), NULL, &script)) {
        run(&script, world, instance);
        cli_script_free(&script);
    }
    snw_loader_end(&loader);
    snw_report_destroy(cli.report);
    snw_world_destroy(world);
    return 0;
}
