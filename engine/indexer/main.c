// Run by the build: parses and checks every compiled-in kind, and prints their index as C source.
// A bad file stops the build here, so refold itself can parse each kind late and trust the result.
#include "engine/catalog/index.h"
#include "engine/catalog/upstream.h"
#include "engine/discover/rules.h"
#include "refold/cloud.h"
#include "refold/files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// A reference may point to a kind that refold doesn't support, but that kind must exist upstream,
// because refold's messages will say that it does.
static bool check_references(const rf_catalog *catalog, const rf_kind *kind, const rf_field *field,
                             rf_error *err) {
    RF_SCRATCH(scratch);
    const char *to = field->reference ? field->reference->to : NULL;
    if (to && !rf_kind_of_reference(catalog, kind, to)) {
        const char *name = strchr(to, '.') + 1;
        const char *group =
            rf_format(&scratch, "%.*s%s.upbound.io", (int)(name - to), to, kind->cloud);
        if (!rf_upstream_kind(&scratch, rf_kind_id(&scratch, group, name)))
            return rf_fail(err, RF_BAD_INPUT, "%s: ref.to: upstream has no kind %s", field->name,
                           to);
    }
    for (size_t i = 0; i < field->field_count; i++)
        if (!check_references(catalog, kind, &field->fields[i], err))
            return false;
    return !field->element || check_references(catalog, kind, field->element, err);
}

static bool check_kind(const rf_catalog *catalog, const rf_kind *kind, const char *file,
                       rf_error *err) {
    if (kind->local)
        return true;
    RF_SCRATCH(scratch);
    const char *expected = rf_format(&scratch, "kinds/%s/%s%s%s.yaml", kind->cloud, kind->service,
                                     *kind->service ? "/" : "", kind->name);
    if (!rf_eq(file, expected))
        return rf_fail(err, RF_BAD_INPUT, "%s: kind: with this kind and group, the file must be %s",
                       file, expected);
    return (check_references(catalog, kind, &kind->for_provider, err) &&
            rf_cloud_check_kind(kind, err) && rf_discovery_check(catalog, kind, err)) ||
           rf_wrap(err, "%s", file);
}

static rf_catalog *checked_catalog(rf_error *err) {
    if (!rf_cloud_check_services(err))
        return NULL;
    RF_SCRATCH(scratch);
    rf_kind_source *sources = RF_NEW(&scratch, rf_kind_source, rf_file_count());
    size_t count = 0;
    for (size_t i = 0; i < rf_file_count(); i++) {
        rf_file file = rf_file_at(i);
        if (rf_starts(file.path, "kinds/") || rf_starts(file.path, "local/"))
            sources[count++] = (rf_kind_source){file.path, file.contents};
    }
    rf_catalog *catalog = rf_catalog_new(sources, count, rf_rules_named, err);
    for (size_t i = 0; catalog && i < count; i++) {
        if (!check_kind(catalog, rf_catalog_at(catalog, i), sources[i].name, err)) {
            rf_catalog_free(catalog);
            return NULL;
        }
    }
    return catalog;
}

static void print_text(rf_bytes text) {
    printf("static const char text[] =\n\"");
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (isalnum(c) || c == '.' || c == '/')
            putchar(c);
        else
            printf("\\%03o%s", c, c ? "" : "\"\n\"");
    }
    puts("\";");
}

static void print_table(const char *name, rf_index_table table) {
    printf("static const rf_index_slot %s[%zu] = {\n", name, table.size);
    for (size_t i = 0; i < table.size; i++)
        if (table.slots[i].word)
            printf("[%zu] = {%u, %u},\n", i, table.slots[i].word, table.slots[i].kind);
    puts("};");
}

static void print_index(const rf_kind_index *index) {
    puts("#include \"engine/catalog/index.h\"");
    print_text(index->text);
    puts("static const rf_index_entry kinds[] = {");
    for (const rf_index_entry *kind = index->kinds; kind < index->kinds + index->count; kind++)
        printf("{%u, %u, %u, %u, %u},\n", kind->file, kind->name, kind->plural, kind->group,
               kind->id);
    puts("};");
    print_table("by_id", index->by_id);
    print_table("by_name", index->by_name);
    puts("const rf_kind_index rf_builtin_index = {\n"
         "{text, sizeof text - 1}, kinds, RF_COUNT(kinds),\n"
         "{by_id, RF_COUNT(by_id)}, {by_name, RF_COUNT(by_name)}};");
}

int main(void) {
    rf_error err;
    rf_catalog *catalog = checked_catalog(&err);
    if (!catalog) {
        (void)fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    print_index(rf_catalog_index(catalog));
    rf_catalog_free(catalog);
    return fflush(stdout) != 0 || ferror(stdout);
}
