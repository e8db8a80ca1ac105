// The set of kinds: an index of those that come from files, each parsed on first use, followed by
// those that XRDs define.
#include "engine/catalog/kind_file.h"
#include "engine/catalog/store.h"

#include "refold/files.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

struct rf_parsed_kinds {
    pthread_mutex_t lock; // held while parsing; finding a parsed kind takes no lock
    rf_arena arena;
    _Atomic(const rf_kind *) kinds[]; // in the index's order; NULL until first used
};

rf_catalog *rf_catalog_of_index(const rf_kind_index *index, rf_rules_lookup *rules_named) {
    rf_catalog *catalog = rf_heap_alloc(sizeof *catalog);
    catalog->index = *index;
    catalog->rules_named = rules_named;
    catalog->added_kinds.arena = &catalog->arena;
    catalog->parsed =
        rf_heap_alloc(sizeof *catalog->parsed + index->count * sizeof catalog->parsed->kinds[0]);
    pthread_mutex_init(&catalog->parsed->lock, NULL);
    rf_cluster_kinds_init(catalog);
    return catalog;
}

static bool read_all(rf_arena *arena, const rf_kind_source *sources, size_t count,
                     rf_rules_lookup *rules_named, rf_kind *kinds, rf_error *err) {
    rf_map by_id = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = rf_kind_read(arena, &sources[i], rules_named, &kinds[i], err);
        const rf_kind *duplicate = ok ? rf_map_put(&by_id, kinds[i].id, &kinds[i]) : NULL;
        if (duplicate)
            ok = rf_fail(err, RF_BAD_INPUT, "%s: %s is already defined in %s", sources[i].name,
                         duplicate->id, sources[duplicate - kinds].name);
    }
    rf_map_free(&by_id);
    return ok;
}

rf_catalog *rf_catalog_new(const rf_kind_source *sources, size_t count,
                           rf_rules_lookup *rules_named, rf_error *err) {
    rf_arena arena = {0};
    rf_kind *kinds = RF_NEW(&arena, rf_kind, count);
    if (!read_all(&arena, sources, count, rules_named, kinds, err)) {
        rf_arena_free(&arena);
        return NULL;
    }
    rf_kind_index index = rf_index_build(&arena, sources, kinds, count);
    rf_catalog *catalog = rf_catalog_of_index(&index, rules_named);
    catalog->parsed->arena = arena;
    for (size_t i = 0; i < count; i++)
        catalog->parsed->kinds[i] = &kinds[i];
    return catalog;
}

void rf_catalog_free(rf_catalog *catalog) {
    if (!catalog)
        return;
    rf_catalog_free_definitions(catalog);
    rf_cluster_kinds_free(catalog);
    pthread_mutex_destroy(&catalog->parsed->lock);
    rf_arena_free(&catalog->parsed->arena);
    free(catalog->parsed);
    rf_arena_free(&catalog->arena);
    free(catalog);
}

const rf_kind_index *rf_catalog_index(const rf_catalog *catalog) {
    return &catalog->index;
}

static const rf_kind *parse(const rf_catalog *catalog, size_t position) {
    const char *path = catalog->index.text.data + catalog->index.kinds[position].file;
    rf_kind_source source = {path, rf_file_find(path)};
    rf_kind *kind = RF_NEW(&catalog->parsed->arena, rf_kind, 1);
    rf_error err;
    bool valid = rf_kind_read(&catalog->parsed->arena, &source, catalog->rules_named, kind, &err);
    assert(valid); // the build has parsed the same text with the same rules
    return kind;
}

static const rf_kind *indexed_kind(const rf_catalog *catalog, size_t position) {
    struct rf_parsed_kinds *parsed = catalog->parsed;
    const rf_kind *kind = parsed->kinds[position];
    if (kind)
        return kind;
    pthread_mutex_lock(&parsed->lock);
    if (!parsed->kinds[position])
        parsed->kinds[position] = parse(catalog, position);
    pthread_mutex_unlock(&parsed->lock);
    return parsed->kinds[position];
}

const rf_kind *rf_defined_kind(const rf_catalog *catalog, const char *id) {
    size_t cursor = 0, position = 0;
    if (rf_index_next(&catalog->index, &catalog->index.by_id, id, &cursor, &position))
        return indexed_kind(catalog, position);
    return rf_map_get(&catalog->xrd_kinds_by_id, id);
}

const rf_kind *rf_kind_of_id(const rf_catalog *catalog, const char *id) {
    const rf_kind *defined = rf_defined_kind(catalog, id);
    if (defined && !rf_kind_is_gone(defined))
        return defined;
    const rf_kind *made = rf_cluster_kind_of_id(catalog, id, defined != NULL);
    return made ? made : defined;
}

size_t rf_catalog_size(const rf_catalog *catalog) {
    return catalog->index.count + catalog->added_kinds.size / sizeof(rf_kind *);
}

const rf_kind *rf_catalog_at(const rf_catalog *catalog, size_t position) {
    if (position < catalog->index.count)
        return indexed_kind(catalog, position);
    const rf_kind *const *added = (const rf_kind *const *)(const void *)catalog->added_kinds.data;
    return position < rf_catalog_size(catalog) ? added[position - catalog->index.count] : NULL;
}

rf_kind_name rf_catalog_name_at(const rf_catalog *catalog, size_t position) {
    assert(position < rf_catalog_size(catalog));
    if (position >= catalog->index.count) {
        const rf_kind *kind = rf_catalog_at(catalog, position);
        return (rf_kind_name){kind->name, kind->plural, kind->group, kind->id};
    }
    const char *text = catalog->index.text.data;
    const rf_index_entry *entry = &catalog->index.kinds[position];
    return (rf_kind_name){text + entry->name, text + entry->plural, text + entry->group,
                          text + entry->id};
}

const rf_kind *const *rf_kinds_named(rf_arena *arena, const rf_catalog *catalog, const char *word) {
    const rf_kind_index *index = &catalog->index;
    rf_buf found = {.arena = arena};
    size_t cursor = 0, position = 0;
    while (rf_index_next(index, &index->by_name, word, &cursor, &position))
        rf_buf_add(&found, (const void *)&(const rf_kind *){indexed_kind(catalog, position)},
                   sizeof(rf_kind *));
    for (position = index->count; position < rf_catalog_size(catalog); position++) {
        const rf_kind *kind = rf_catalog_at(catalog, position);
        if (kind != rf_kind_of_id(catalog, kind->id))
            continue; // an XRD and the cluster have both had this kind
        if (strcasecmp(word, kind->name) == 0 || strcasecmp(word, kind->plural) == 0 ||
            rf_has_str(kind->short_names, word))
            rf_buf_add(&found, (const void *)&kind, sizeof(rf_kind *));
    }
    rf_buf_add(&found, (const void *)&(const rf_kind *){NULL}, sizeof(rf_kind *));
    return (const rf_kind *const *)(const void *)found.data;
}
