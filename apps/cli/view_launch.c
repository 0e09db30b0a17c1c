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

static int launch(cli_context *cli) {
    typedef char option_word[64];
    size_t option_count = (size_t)cli->argument_count, count = 0;
    const char **words = (const char **)calloc(2 * option_count + (size_t)cli->operand_count + 4, sizeof *words);
    option_word *names = calloc(option_count + 1, sizeof *names);
    char path[4096];
    int cause = ENOMEM;
    find_viewer(cli->program, path, sizeof path);
    if (words && names) {
        words[count++] = path;
        words[count++] = cli->command->name;
        for (size_t i = 0; i < option_count; i++) {
            snprintf(names[i], sizeof names[i], "--%s", cli->arguments[i].option->name);
            words[count++] = names[i];
            if (cli->arguments[i].option->type != CLI_FLAG)
                words[count++] = cli->arguments[i].text;
        }
        words[count++] = "--";
        for (int i = 0; i < cli->operand_count; i++)
            words[count++] = cli->operands[i];
        execvp(path, (char *const *)words);
        cause = errno;
    }
    free((void *)words);
    free(names);
    return explain(cli, path, cause);
}

int cli_run_view(cli_context *cli) {
    return launch(cli);
}

int cli_run_render(cli_context *cli) {
    return launch(cli);
}
