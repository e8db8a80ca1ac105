// Writes and reads snapshots. Page 0 holds one resource of each kind. Each partition's other
// resources follow, hashed by key into `spread` pages. The remaining pages hold the key locks and
// the uncertain creates.
#include "engine/state/snapshot.h"

#include "engine/state/serial.h"
#include "engine/state/team_positions.h"

#include <stdlib.h>
#include <string.h>

enum { RESOURCES_PER_PAGE = 128, USUAL_PAGE = 64 << 10 };

rf_page_checksum rf_snapshot_checksum(rf_bytes bytes) {
    return (rf_page_checksum){bytes.size, ~rf_hash_bytes(bytes.data, bytes.size)};
}

static size_t page_of(const char *key, int32_t partition, size_t spread) {
    return 1 + (size_t)partition * spread + rf_hash(key) % spread;
}

typedef struct {
    rf_snapshot_sink sink;
    rf_buf page, directory;
    bool failed;
} writer;

static void emit(writer *w, const void *data, size_t size) {
    w->failed = w->failed || (size && !w->sink.write(w->sink.context, data, size));
}

static void end_page(writer *w, size_t least) {
    if (w->page.size < least)
        return;
    rf_page_checksum sum = rf_snapshot_checksum((rf_bytes){w->page.data, w->page.size});
    rf_buf_add(&w->directory, &sum, sizeof sum);
    emit(w, w->page.data, w->page.size);
    w->page.size = 0;
}

static void write_head(rf_buf *out, const rf_state *state, const rf_bookmark *bookmarks,
                       size_t spread) {
    rf_buf_add(out, RF_SNAPSHOT_RELEASE, sizeof RF_SNAPSHOT_RELEASE);
    rf_write_number(out, state->partition_count);
    rf_write_number(out, (int64_t)spread);
    rf_write_number(out, state->reread);
    rf_write_number(out, state->anchor.offset);
    rf_write_number(out, state->anchor.time);
    rf_write_team_positions(out, state);
    for (int32_t i = 0; i < state->partition_count; i++) {
        const rf_partition *partition = &state->partitions[i];
        rf_write_partition_head(out, state, i);
        rf_write_number(out, partition->request_end);
        rf_write_number(out, partition->moved);
        rf_write_number(out, partition->swept);
        rf_write_number(out, partition->sweep_deadline);
        rf_write_number(out, partition->next);
        rf_write_number(out, (int64_t)bookmarks[i].first);
        rf_write_number(out, (int64_t)bookmarks[i].last);
        rf_write_number(out, (int64_t)partition->resources.count);
        rf_write_number(out, (int64_t)partition->key_locks.count);
    }
}

// Adds the resource's kind to `kinds`. Returns whether the resource is the first of that kind.
static bool add_kind(rf_map *kinds, rf_buf *kind, const rf_resource *resource) {
    kind->size = 0;
    rf_buf_add(kind, resource->key, strcspn(resource->key, "/"));
    return !rf_map_get(kinds, kind->data) &&
           !rf_map_put(kinds, rf_strdup(kind->arena, kind->data), kinds);
}

static void write_resources(writer *w, const rf_state *state, size_t spread) {
    RF_SCRATCH(scratch);
    size_t pages = 1 + (size_t)state->partition_count * spread;
    // A linked list of resources for each page. A link is a resource's index plus one, and 0 ends
    // it.
    uint32_t *firsts = RF_NEW(&scratch, uint32_t, pages);
    uint32_t *nexts = RF_NEW(&scratch, uint32_t, state->resource_count);
    rf_map kinds = {0};
    rf_buf kind = {.arena = &scratch};
    for (uint32_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        size_t page = add_kind(&kinds, &kind, resource)
                          ? 0
                          : page_of(resource->key, resource->partition, spread);
        nexts[i] = firsts[page];
        firsts[page] = i + 1;
    }
    rf_map_free(&kinds);
    for (size_t page = 0; page < pages && !w->failed; page++) {
        for (uint32_t link = firsts[page]; link; link = nexts[link - 1])
            rf_write_snapshot_resource(&w->page, state->resources[link - 1]);
        end_page(w, 0);
    }
}

static void write_locks_and_uncertain_creates(writer *w, const rf_partition *partition) {
    size_t cursor = 0;
    for (const rf_key_lock *lock; (lock = rf_map_next(&partition->key_locks, &cursor));) {
        rf_write_lock(&w->page, lock);
        end_page(w, USUAL_PAGE);
    }
    cursor = 0;
    for (const rf_uncertain_create *uncertain;
         (uncertain = rf_map_next(&partition->uncertain_creates, &cursor));) {
        rf_write_uncertain_create(&w->page, uncertain);
        end_page(w, USUAL_PAGE);
    }
}

bool rf_snapshot_write(rf_snapshot_sink to, const rf_state *state, const rf_bookmark *bookmarks) {
    RF_SCRATCH(scratch);
    writer w = {.sink = to, .page = {.arena = &scratch}, .directory = {.arena = &scratch}};
    size_t spread = 1 + state->resource_count / RESOURCES_PER_PAGE / (size_t)state->partition_count;
    write_head(&w.directory, state, bookmarks, spread);
    write_resources(&w, state, spread);
    for (int32_t i = 0; i < state->partition_count && !w.failed; i++)
        write_locks_and_uncertain_creates(&w, &state->partitions[i]);
    end_page(&w, 1);
    rf_page_checksum sum = rf_snapshot_checksum((rf_bytes){w.directory.data, w.directory.size});
    emit(&w, w.directory.data, w.directory.size);
    emit(&w, &sum, sizeof sum);
    return !w.failed;
}

typedef struct {
    rf_snapshot_source source;
    const rf_value *keys;
    rf_state *state;
    char *directory, *page;
    rf_reading head; // the unread rest of the directory
    uint64_t pages_size;
    size_t spread;
} reader;

static bool damaged(rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "it is damaged");
}

static bool read_checked(const reader *r, uint64_t at, rf_page_checksum sum, char **space) {
    *space = rf_heap_resize(*space, sum.size);
    return r->source.read(r->source.context, at, *space, sum.size) &&
           rf_snapshot_checksum((rf_bytes){*space, sum.size}).checksum == sum.checksum;
}

static bool read_directory(reader *r) {
    rf_page_checksum sum;
    uint64_t end = r->source.size - sizeof sum;
    if (r->source.size < sizeof sum || !r->source.read(r->source.context, end, &sum, sizeof sum) ||
        sum.size > end)
        return false;
    r->pages_size = end - sum.size;
    bool sound = read_checked(r, r->pages_size, sum, &r->directory);
    r->head.rest = (rf_bytes){r->directory, sum.size};
    return sound;
}

// Sizes a map in advance. The count comes from the file, so it is ignored if the file is too small
// for that many parts of 16 bytes each.
static void reserve(reader *r, rf_map *map) {
    uint64_t count = (uint64_t)rf_read_number(&r->head);
    if (!r->keys && count < r->pages_size / 16 / (uint64_t)r->state->partition_count)
        rf_map_reserve(map, count);
}

static bool read_head(reader *r, rf_bookmark *bookmarks, rf_error *err) {
    rf_reading *in = &r->head;
    size_t size = sizeof RF_SNAPSHOT_RELEASE;
    if (in->rest.size < size || memcmp(in->rest.data, RF_SNAPSHOT_RELEASE, size) != 0)
        return rf_fail(err, RF_BAD_INPUT, "another release of refold wrote it");
    in->rest = (rf_bytes){in->rest.data + size, in->rest.size - size};
    if (rf_read_number(in) != r->state->partition_count)
        return rf_fail(err, RF_BAD_INPUT, "it is of a journal with another number of partitions");
    r->spread = (size_t)rf_read_number(in);
    r->state->reread = rf_read_number(in);
    r->state->anchor.offset = rf_read_number(in);
    r->state->anchor.time = rf_read_number(in);
    rf_read_team_positions(in, r->state);
    for (int32_t i = 0; i < r->state->partition_count; i++) {
        rf_partition *partition = &r->state->partitions[i];
        rf_read_partition_head(in, r->state, i);
        partition->request_end = rf_read_number(in);
        partition->moved = rf_read_number(in);
        partition->swept = rf_read_number(in);
        partition->sweep_deadline = rf_read_number(in);
        bookmarks[i].next = partition->next = rf_read_number(in);
        bookmarks[i].first = (uint64_t)rf_read_number(in);
        bookmarks[i].last = (uint64_t)rf_read_number(in);
        reserve(r, &partition->resources);
        reserve(r, &partition->key_locks);
        if (in->failed || bookmarks[i].next < 1)
            return damaged(err);
    }
    return true;
}

static bool read_page(reader *r, uint64_t at, rf_page_checksum sum) {
    if (!read_checked(r, at, sum, &r->page))
        return false;
    rf_reading in = {.rest = {r->page, sum.size}};
    while (in.rest.size)
        rf_read_part(&in, r->state);
    return !in.failed;
}

static bool read_pages(reader *r) {
    RF_SCRATCH(scratch);
    size_t pages = r->head.rest.size / sizeof(rf_page_checksum);
    if (!r->spread || r->spread > pages || r->spread * (size_t)r->state->partition_count >= pages)
        return false;
    bool *wanted = RF_NEW(&scratch, bool, pages);
    wanted[0] = true;
    RF_EACH(entry, r->keys) {
        const char *key = rf_str(entry->value);
        wanted[page_of(key, rf_partition_of(key, r->state->partition_count), r->spread)] = true;
    }
    uint64_t at = 0;
    for (size_t page = 0; page < pages; page++) {
        rf_page_checksum sum;
        memcpy(&sum, r->head.rest.data + page * sizeof sum, sizeof sum);
        if (sum.size > r->pages_size - at || ((!r->keys || wanted[page]) && !read_page(r, at, sum)))
            return false;
        at += sum.size;
    }
    return at == r->pages_size;
}

rf_state *rf_snapshot_read(rf_snapshot_source from, int32_t partitions, const rf_value *keys,
                           rf_bookmark *bookmarks, rf_error *err) {
    reader r = {.source = from, .keys = keys, .state = rf_state_new(partitions)};
    bool sound = (read_directory(&r) || damaged(err)) && read_head(&r, bookmarks, err) &&
                 (read_pages(&r) || damaged(err));
    free(r.directory);
    free(r.page);
    if (!sound)
        rf_state_free(r.state);
    return sound ? r.state : NULL;
}
