// What differs between operating systems for a program, as opposed to a library. It is linked into those of apps/, and
// not into sinew-io.
#ifndef SNW_IO_PROGRAM_H
#define SNW_IO_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// Calls `run` with the arguments in UTF-8, and with standard streams that pass UTF-8 and line feeds unchanged.
int snw_run_main(int (*run)(int argc, char **argv), int argc, char **argv);

// Runs the program `name` from the folder of this one, which was called as `own_name`, and ends this one with its
// status. `words` end with NULL, and lack the program's own name. It returns only if that could not be started, with
// an errno.
int snw_program_hand_over(const char *own_name, const char *name, const char *const *words);

// On a clock that never steps back.
double snw_program_seconds(void);

int snw_program_core_count(void);

// One lock for the whole program, for threads that seldom meet.
void snw_program_lock(void);
void snw_program_unlock(void);

// Whether the standard error is a terminal that obeys escape sequences.
bool snw_program_has_terminal(void);

// Memory that begins on a cache line, or NULL.
void *snw_program_allocate_lines(size_t size);
void snw_program_free_lines(void *memory);

// Calls `print` with a stream, and returns all that it printed, for the caller to free. NULL if memory runs out.
char *snw_program_capture(void (*print)(FILE *out, const void *user), const void *user, size_t *size);

#endif
