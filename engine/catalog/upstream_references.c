// Reads the references from upstream's other kinds to refold's.
// scripts/generate-upstream-references describes the format.
#include "engine/catalog/upstream.h"

#include "refold/files.h"

#include <string.h>

static const char *sibling_name(rf_arena *arena, const char *field, const char *written) {
    return *written == '+' ? rf_format(arena, "%s%s", field, written + 1) : written;
}

static rf_field field_of(rf_arena *arena, char *word) {
    static const rf_field text = {.type = RF_FIELD_STRING};
    char *name = strsep(&word, ",");
    bool many = rf_ends(name, "[]");
    name[strcspn(name, "[")] = '\0';
    rf_reference *reference = RF_NEW(arena, rf_reference, 1);
    reference->ref = sibling_name(arena, name, strsep(&word, ","));
    reference->selector = sibling_name(arena, name, strsep(&word, ","));
    reference->to = strsep(&word, ",");
    reference->path = rf_blank(word) ? NULL : word;
    return (rf_field){name, many ? RF_FIELD_LIST : RF_FIELD_STRING, many ? &text : NULL,
                      .reference = reference};
}

rf_field rf_upstream_references(rf_arena *arena, const char *group, const char *kind) {
    const char *file = rf_ends(group, ".aws.upbound.io") ? "upstream/aws-references.txt"
                                                         : "upstream/gcp-references.txt";
    const char *start = rf_format(arena, "\n%.*s.%s ", (int)strcspn(group, "."), group, kind);
    const char *line = strstr(rf_file_find(file).data, start);
    line = line ? line + strlen(start) : NULL;
    rf_buf fields = {.arena = arena};
    for (char *rest = line ? rf_strndup(arena, line, strcspn(line, "\n")) : NULL; rest;) {
        rf_field field = field_of(arena, strsep(&rest, " "));
        rf_buf_add(&fields, &field, sizeof field);
    }
    return (rf_field){.type = RF_FIELD_OBJECT,
                      .fields = (const void *)fields.data,
                      .field_count = fields.size / sizeof(rf_field)};
}
