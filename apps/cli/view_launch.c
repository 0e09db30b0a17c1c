// Hands a command to sinew-viewer, which lies beside this program if its packages were there to build it.
#include "common/view.h"

#include "common/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char viewer_name[] = "sinew-viewer";

// Without /proc, as in a chroot, it goes by how this program was called. A bare name leaves the search to PATH.
static void find_viewer(const char *program, char *path, size_t size) {
    ssize_t length = readlink("/proc/self/exe", path, size - sizeof viewer_name);
    if (length <= 0 && strlen(program) < size - sizeof viewer_name)
        length = snprintf(path, size, "%s", program);
    while (length > 0 && path[length - 1] != '/')
        length--;
    memcpy(path + (length > 0 ? length : 0), viewer_name, sizeof viewer_name);
}

static int explain(cli_context *cli, const char *path, int cause) {
    if (cause != ENOENT)
        return cli_fail(cli, "cannot run %s: %s", path, strerror(cause));
    return cli_fail(
        cli,
        "\"%s\" needs the viewer, which this build lacks. On Debian, run: apt-get install g++ pkg-config "
        "libepoxy-dev libglfw3-dev libimgui-dev libstb-dev libcgif-dev libgl1 libegl1 libgl1-mesa-dri, and build again",
        cli->command->name);
}

typedef struct option_word {
    char text[64];
} option_word;

// The command line again, from its parsed form. `option_words` has room for one word for each argument.
static void rebuild_command_line(const cli_context *cli, const char *program, option_word *option_words,
                                 const char **out) {
    size_t count = 0;
    out[count++] = program;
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
    enum { OTHER_WORDS = 4 }; // the program, the command, "--" and the final NULL
    char path[4096];
    find_viewer(cli->program, path, sizeof path);
    size_t most_words = 2 * (size_t)cli->argument_count + (size_t)cli->operand_count + OTHER_WORDS;
    const char **words = (const char **)calloc(most_words, sizeof *words);
    option_word *option_words = calloc((size_t)cli->argument_count + 1, sizeof *option_words);
    int cause = ENOMEM;
    if (words && option_words) {
        rebuild_command_line(cli, path, option_words, words);
        execvp(path, (char *const *)words);
        cause = errno;
    }
    free((void *)words);
    free(option_words);
    return explain(cli, path, cause);
}

int cli_run_view(cli_context *cli) {
    return launch(cli);
}

int cli_run_render(cli_context *cli) {
    return launch(cli);
}
