// A file error gives the system's reason, whatever feature macros the file layer was compiled with.
#include "sinew/io.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    snw_error error = {0};
    snw_status status = snw_file_write("no such folder/file", "x", 1, &error);
    puts(error.message);
    return status != SNW_ERROR_FILE || !strstr(error.message, strerror(ENOENT));
}
