// Hands a command to sinew-viewer, which lies beside this program if its packages were there to build it.
#include "common/view.h"

#include "common/cli.h"
#include "io/platform/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char viewer_name[] = "sinew-viewer";

static int explain(cli_context *cli, int cause) {
    if (cause != ENOENT)
        return cli_fail(cli, "cannot run %s: %s", viewer_name, strerror(cause));
    return cli_fail(cli,
                    "\"%s\" needs the viewer, which this build lacks. On Debian, run: apt-get install g++ pkg-config "
                    "libepoxy-dev libglfw3-dev libimgui-dev libstb-dev libcgif-dev libgraphviz-dev libfontconfig-dev "
                    "libgl1 libegl1 libgl1-mesa-dri, and build again",
                    cli->command->name);
}

typedef struct option_word {
    char text[64];
} option_word;

// The command line again, from its parsed form. `option_words` has room for one word for each argument.
static void rebuild_command_line(const cli_context *cli, option_word *option_words, const char **out) {
    size_t count = 0;
    out[count++] = cli->command->name;
    for (int i = 0; i < cli->argument_count; i++) {
        const cli_argument *argument = &cli->arguments[i];
        snprintf(option_words[i].text, sizeof option_words[i].text, "--%s", argument->option->name);
        out[count++] = option_words[i].text;
        if (argument->option->type != CLI_FLAG)
            out[count++] = argument->text;
    }
    out[count++] = "--";
    for (int i = 0; i < cli->operand_count; i++)
        out[count++] = cli->operands[i];
    out[count] = NULL;
}

// It returns only if the viewer could not be started.
static int launch(cli_context *cli) {
    enum { OTHER_WORDS = 3 }; // the command, "--" and the final NULL
    size_t most_words = 2 * (size_t)cli->argument_count + (size_t)cli->operand_count + OTHER_WORDS;
    const char **words = (const char **)calloc(most_words, sizeof *words);
    option_word *option_words = calloc((size_t)cli->argument_count + 1, sizeof *option_words);
    int cause = ENOMEM;
    if (words && option_words) {
        rebuild_command_line(cli, option_words, words);
        cause = snw_program_hand_over(cli->program, viewer_name, words);
    }
    free((void *)words);
    free(option_words);
    return explain(cli, cause);
}

int cli_run_view(cli_context *cli) {
    return launch(cli);
}

int cli_run_render(cli_context *cli) {
    return launch(cli);
}
