// Reads the table of compiled-in files that scripts/embed writes.
#include "refold/files.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// `path` and `data` are offsets into rf_embedded_bytes. Pointers would have to be relocated at
// every start of the program.
typedef struct {
    uint32_t path, data, size;
} entry;

extern const uint32_t rf_embedded_count;
extern const entry rf_embedded_table[];
extern const char rf_embedded_bytes[];

static rf_bytes contents_of(const entry *file) {
    return (rf_bytes){rf_embedded_bytes + file->data, file->size};
}

size_t rf_file_count(void) {
    return rf_embedded_count;
}

rf_file rf_file_at(size_t index) {
    assert(index < rf_embedded_count);
    const entry *file = &rf_embedded_table[index];
    return (rf_file){rf_embedded_bytes + file->path, contents_of(file)};
}

static int compare_path(const void *path, const void *file) {
    return strcmp(path, rf_embedded_bytes + ((const entry *)file)->path);
}

rf_bytes rf_file_find(const char *path) {
    const entry *file =
        bsearch(path, rf_embedded_table, rf_embedded_count, sizeof(entry), compare_path);
    return file ? contents_of(file) : (rf_bytes){0};
}
