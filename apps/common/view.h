// The commands that draw. In `sinew` these start `sinew-viewer`, and in that program they do the work.
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

struct cli_context;

enum { CLI_LARGEST_CROWD = 20000 };

int cli_run_view(struct cli_context *cli);
int cli_run_render(struct cli_context *cli);

#endif
