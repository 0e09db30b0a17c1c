// The words of a line of a script or a list.
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

enum { CLI_OPEN_QUOTE = -1 };

// Cuts a line into words, in place. Double quotes hold a word with spaces, and a word that begins with '#' ends the
// line. Returns how many it found, up to `capacity`, or CLI_OPEN_QUOTE.
int cli_split_words(char *text, char **words, int capacity);

#endif
