#include "common/recordings.h"

#include "common/paths.h"

bool cli_is_recording(const char *path) {
    cli_file_start start = cli_read_start(path);
    return snw_is_recording(start.bytes, start.size);
}

snw_replay *cli_load_replay(cli_context *cli, const char *path, const snw_replay_desc *desc) {
    snw_load_desc load = cli_load_desc(cli);
    snw_error error;
    snw_replay *replay = snw_replay_load(path, &load, desc, &error);
    if (!replay)
        cli_fail_error(cli, &error);
    else
        cli_warn_of_cut(cli, path, replay);
    return replay;
}

void cli_warn_of_cut(cli_context *cli, const char *path, const snw_replay *replay) {
    if (snw_replay_data(replay)->is_cut)
        cli_report(cli, SNW_WARNING, "%s: it is cut short or damaged after frame %d, and plays up to there", path,
                   snw_replay_data(replay)->end_frame);
    cli_print_warnings(cli);
}

void cli_warn_of_straying(cli_context *cli, const char *path, const snw_replay *replay) {
    int32_t frame = snw_replay_data(replay)->strayed_at;
    if (frame != SNW_NONE)
        cli_report(cli, SNW_WARNING,
                   "%s: the replay did not match the snapshot after frame %d, and went on from that; was a leader not "
                   "recorded, or was it made by another release?",
                   path, frame);
    cli_print_warnings(cli);
}
