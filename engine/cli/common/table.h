// Aligned columns on standard output.
#ifndef ENGINE_CLI_COMMON_TABLE_H
#define ENGINE_CLI_COMMON_TABLE_H

#include "refold/value.h"

#define CLI_MOST_COLUMNS 32

// Set `arena` and `indent`, and zero the other members.
typedef struct {
    rf_arena *arena;
    int indent;
    const char *branch; // if set, goes as it is before the first cell of each row that is added
    size_t widths[CLI_MOST_COLUMNS];
    rf_value *rows;
} cli_table;

// Copies the cells, made safe for a terminal. A NULL cell is left out.
void cli_table_add(cli_table *table, const char *const *cells, size_t count);
#define CLI_ROW(table, ...)                                                                        \
    cli_table_add(table, (const char *const[]){__VA_ARGS__},                                       \
                  sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

void cli_table_print(const cli_table *table);
// Prints a blank line and the title first. An empty table prints nothing at all.
void cli_table_print_under(const cli_table *table, const char *title);

#endif
