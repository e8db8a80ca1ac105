// A chained hash table from names to resources, and the search of it for one report.
//
// The table keeps only hashes. A collision costs a needless read.
#include "engine/hints/index.h"

#include "engine/hints/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/queue.h>

// A name that more objects share than this, such as a large VPC's id, singles out none of them.
enum { MOST_NAMESAKES = 1024 };
enum { MOST_COMPARED = 4 * MOST_NAMESAKES }; // keys of one kind, for one report
enum { FIRST_CHAINS = 1024 };

typedef struct entry {
    LIST_ENTRY(entry) link;
    uint64_t hash;
    const rf_resource *resource;
} entry;

typedef LIST_HEAD(, entry) chain;

typedef struct {
    entry *entries;
    size_t count;
} row;

typedef struct {
    const rf_kind *kind;
    const rf_value *writes; // NULL if no report can concern the kind
} kind_calls;

struct rf_name_index {
    const rf_state *state;
    const rf_catalog *catalog;
    rf_writes_lookup *writes_of;
    rf_arena arena;
    rf_map kinds; // of kind_calls, by id: those that any object has had
    row *rows;    // by the resource's index
    size_t row_count;
    chain *chains;
    size_t chain_count, entry_count; // the first is a power of two
};

rf_name_index *rf_name_index_new(const rf_state *state, const rf_catalog *catalog,
                                 rf_writes_lookup *writes_of) {
    rf_name_index *index = rf_heap_alloc(sizeof *index);
    *index = (rf_name_index){state, catalog, writes_of,
                             .chains = rf_heap_alloc(FIRST_CHAINS * sizeof(chain)),
                             .chain_count = FIRST_CHAINS};
    return index;
}

void rf_name_index_free(rf_name_index *index) {
    for (size_t i = 0; i < index->row_count; i++)
        free(index->rows[i].entries);
    free(index->rows);
    free(index->chains);
    rf_map_free(&index->kinds);
    rf_arena_free(&index->arena);
    free(index);
}

// Own names have no kind, since a report doesn't say which kind it is about.
static uint64_t hash_of(const char *account, const char *region, const rf_kind *kind,
                        const char *name) {
    const char *parts[] = {account, region, kind ? kind->id : "", name};
    uint64_t hash = 0;
    for (size_t i = 0; i < RF_COUNT(parts); i++) {
        uint64_t seed = hash ^ rf_hash(parts[i]);
        hash = rf_random(&seed);
    }
    return hash;
}

static chain *chain_of(const rf_name_index *index, uint64_t hash) {
    return &index->chains[hash & (index->chain_count - 1)];
}

static void link_row(rf_name_index *index, const row *r) {
    for (entry *each = r->entries; each && each < r->entries + r->count; each++)
        LIST_INSERT_HEAD(chain_of(index, each->hash), each, link);
}

static void grow_chains(rf_name_index *index) {
    free(index->chains);
    index->chain_count *= 4;
    index->chains = rf_heap_alloc(index->chain_count * sizeof(chain));
    for (size_t i = 0; i < index->row_count; i++)
        link_row(index, &index->rows[i]);
}

static row *emptied_row(rf_name_index *index, const rf_resource *resource) {
    if (resource->index >= index->row_count) {
        size_t count = index->state->resource_capacity;
        index->rows = rf_heap_resize(index->rows, count * sizeof(row));
        memset(index->rows + index->row_count, 0, (count - index->row_count) * sizeof(row));
        index->row_count = count;
    }
    row *r = &index->rows[resource->index];
    for (size_t i = 0; i < r->count; i++)
        LIST_REMOVE(&r->entries[i], link);
    index->entry_count -= r->count;
    free(r->entries);
    *r = (row){0};
    return r;
}

static const kind_calls *learn_kind(rf_name_index *index, const rf_kind *kind) {
    kind_calls *known = rf_map_get(&index->kinds, kind->id);
    if (!known) {
        known = RF_NEW(&index->arena, kind_calls, 1);
        *known = (kind_calls){kind, index->writes_of(&index->arena, kind)};
        rf_map_put(&index->kinds, kind->id, known);
    }
    return known;
}

static void add_entries(row *r, const rf_resource *resource, const rf_kind *kind,
                        const rf_value *names) {
    const rf_identity *where = &rf_current(resource)->identity;
    RF_EACH(name, names)
        r->entries[r->count++] = (entry){
            .hash = hash_of(where->account, where->region, kind, name->key), .resource = resource};
}

void rf_name_index_update(rf_name_index *index, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    row *r = emptied_row(index, resource);
    const rf_object_state *object = rf_current(resource);
    const rf_kind *kind = object ? rf_kind_of_key(index->catalog, resource->key) : NULL;
    if (!kind || kind->local || kind->in_cluster || !learn_kind(index, kind)->writes)
        return;
    rf_object_names names = rf_names_of(&scratch, kind, object);
    size_t count = rf_count(names.own) + rf_count(names.anchors);
    if (!count)
        return;
    r->entries = rf_heap_alloc(count * sizeof(entry));
    add_entries(r, resource, NULL, names.own);
    add_entries(r, resource, kind, names.anchors);
    link_row(index, r);
    index->entry_count += count;
    if (index->entry_count > 2 * index->chain_count)
        grow_chains(index);
}

// One call of rf_name_index_find.
typedef struct {
    const rf_name_index *index;
    const rf_change *change;
    rf_arena *arena;
    const rf_value *names;
    rf_suspect *suspects;
    size_t count;
} search;

// Adds the resources that have the name to `found`, unless too many do. An object of a global
// service has no region, and its reports come from whichever region hosts the service.
static void look_up(const search *s, const rf_kind *kind, const char *name, rf_map *found) {
    const char *regions[] = {"", s->change->region};
    for (size_t i = 0; i < RF_COUNT(regions); i++) {
        uint64_t hash = hash_of(s->change->account, regions[i], kind, name);
        const entry *first = LIST_FIRST(chain_of(s->index, hash)), *each = first;
        for (size_t count = 0; each && count <= MOST_NAMESAKES; each = LIST_NEXT(each, link))
            count += each->hash == hash;
        for (each = each ? NULL : first; each; each = LIST_NEXT(each, link))
            if (each->hash == hash && found->count < MOST_COMPARED)
                rf_map_put(found, each->resource->key, (void *)each->resource);
    }
}

static void suspect(search *s, const rf_resource *resource, bool is_subject) {
    for (size_t i = 0; i < s->count; i++)
        if (s->suspects[i].resource == resource)
            return;
    if (s->count < RF_MOST_SUSPECTS)
        s->suspects[s->count++] = (rf_suspect){resource, is_subject};
}

// The kind's own name counts too, since S3's reports name some calls differently from its API.
static bool is_about(const rf_change *change, const kind_calls *calls) {
    const rf_value *actions = rf_get(calls->writes, change->service);
    const char *noun = rf_action_noun(change->action);
    RF_EACH(each, actions)
        if (strcasecmp(noun, rf_action_noun(rf_str(each->value))) == 0)
            return true;
    return actions && strcasecmp(noun, calls->kind->name) == 0;
}

static const rf_kind *kind_of(const search *s, const rf_resource *resource) {
    return rf_kind_of_key(s->index->catalog, resource->key);
}

static void find_by_own_names(search *s) {
    rf_map found = {0};
    RF_EACH(name, s->names)
        if (*s->change->service || rf_starts(name->key, "arn:"))
            look_up(s, NULL, name->key, &found);
    size_t cursor = 0;
    for (const rf_resource *each; (each = rf_map_next(&found, &cursor));) {
        const kind_calls *calls = rf_map_get(&s->index->kinds, kind_of(s, each)->id);
        if (!*s->change->service || rf_get(calls->writes, s->change->service))
            suspect(s, each, !*s->change->service || is_about(s->change, calls));
    }
    rf_map_free(&found);
}

// How many values of the object's key the report lacks.
static size_t misfit(const search *s, const rf_kind *kind, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    size_t missing = 0;
    RF_EACH(name, rf_key_names(&scratch, kind, rf_current(resource)).key)
        missing += !rf_get(s->names, name->key);
    return missing;
}

// Whether the action is a call of other kinds only, as DetachRolePolicy is for a RolePolicy.
static bool is_of_other_kinds(const search *s, const rf_kind *kind) {
    bool of_any = false;
    size_t cursor = 0;
    for (const kind_calls *each; (each = rf_map_next(&s->index->kinds, &cursor));) {
        bool has_call = rf_has_str(rf_get(each->writes, s->change->service), s->change->action);
        if (has_call && each->kind == kind)
            return false;
        of_any |= has_call;
    }
    return of_any;
}

// A key may fail to fit because the report leaves out a default or spells a value differently. But
// there is no need to guess if the call makes a new object, only tags the parent, or names an
// object of the kind outright.
static bool may_guess(const search *s, const rf_kind *kind) {
    const char *action = s->change->action;
    if (rf_starts(action, "Create") || rf_starts(action, "Authorize") || strstr(action, "Tag") ||
        rf_starts(action, "Untag"))
        return false;
    for (size_t i = 0; i < s->count; i++)
        if (kind_of(s, s->suspects[i].resource) == kind)
            return false;
    return !is_of_other_kinds(s, kind);
}

static void find_by_key(search *s, const rf_kind *kind) {
    rf_map found = {0};
    RF_EACH(name, s->names)
        look_up(s, kind, name->key, &found);
    const rf_resource **closest = RF_NEW(s->arena, const rf_resource *, found.count + 1);
    size_t cursor = 0, count = 0, least = SIZE_MAX;
    for (const rf_resource *each; (each = rf_map_next(&found, &cursor));) {
        size_t missing = misfit(s, kind, each);
        if (missing < least) {
            least = missing;
            count = 0;
        }
        if (missing == least)
            closest[count++] = each;
    }
    rf_map_free(&found);
    if (least && (count > RF_MOST_GUESSES || !may_guess(s, kind)))
        return;
    for (size_t i = 0; i < count; i++)
        suspect(s, closest[i], true);
}

size_t rf_name_index_find(const rf_name_index *index, const rf_change *change,
                          rf_suspect suspects[RF_MOST_SUSPECTS]) {
    RF_SCRATCH(arena);
    search s = {index, change, &arena, rf_reported_names(&arena, change->names), suspects, 0};
    find_by_own_names(&s);
    size_t cursor = 0;
    for (const kind_calls *each; (each = rf_map_next(&index->kinds, &cursor));)
        if (is_about(change, each))
            find_by_key(&s, each->kind);
    return s.count;
}
