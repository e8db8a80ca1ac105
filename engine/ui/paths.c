// Parses a request's path.
#include "engine/ui/paths.h"

#include <stdlib.h>
#include <string.h>

#define RECORDS "/records/"
enum { MOST_DIGITS = 15 };

bool rf_ui_parse_records_path(const char *path, size_t *first) {
    const char *number = rf_starts(path, RECORDS) ? path + strlen(RECORDS) : "";
    size_t digits = strspn(number, "0123456789");
    if (!digits || digits > MOST_DIGITS || number[digits])
        return false;
    *first = (size_t)strtoull(number, NULL, 10);
    return true;
}
