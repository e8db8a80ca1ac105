// Writes an export: an Avro container file that holds every event of the journal.
#include "adapters/log/export/container.h"
#include "engine/event/avro_layout.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 << 10, OBJECT_HEADER = 2 + RF_FINGERPRINT_SIZE };

struct rf_export_writer {
    rf_arena arena;
    const char *path;
    char *partial; // the temporary file's name, or NULL when there is none
    FILE *file;
    char sync[RF_SYNC_SIZE];
    size_t size, digest_at, checksum_at;
    rf_buf block, frame;
    int64_t entries; // in the block
};

static void add_count(rf_buf *out, int64_t count) {
    uint64_t zigzag = (uint64_t)count << 1;
    for (; zigzag > 0x7F; zigzag >>= 7)
        rf_buf_char(out, (char)(zigzag | 0x80));
    rf_buf_char(out, (char)zigzag);
}

// Returns the value's offset in `out`, so that a placeholder can be filled in later.
static size_t add_metadata(rf_buf *out, const char *key, const char *value) {
    add_count(out, (int64_t)strlen(key));
    rf_buf_str(out, key);
    add_count(out, (int64_t)strlen(value));
    rf_buf_str(out, value);
    return out->size - strlen(value);
}

// Several events define the same record or enum, but an Avro schema may define a name only once.
// This replaces each later definition with the name.
static const rf_value *define_once(rf_arena *arena, const rf_value *schema, const char *space,
                                   rf_value *defined) {
    const char *type = rf_get_str(schema, "type");
    space = rf_get(schema, "namespace") ? rf_get_str(schema, "namespace") : space;
    if (rf_eq(type, "record") || rf_eq(type, "enum")) {
        const char *name = rf_format(arena, "%s.%s", space, rf_get_str(schema, "name"));
        if (rf_has_str(defined, name))
            return rf_string(arena, name);
        rf_push(arena, defined, rf_string(arena, name));
    }
    if (!rf_count(schema))
        return schema;
    rf_value *copy = rf_is(schema, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(part, schema) {
        const rf_value *value = define_once(arena, part->value, space, defined);
        if (part->key)
            rf_set(arena, copy, part->key, value);
        else
            rf_push(arena, copy, value);
    }
    return copy;
}

static const char *entry_schema(rf_arena *arena, const rf_value *names, const rf_value *events) {
    return rf_format(
        arena,
        "{\"type\":\"record\",\"name\":\"Entry\",\"namespace\":\"io.refold.export\",\"fields\":["
        "{\"name\":\"partition\",\"type\":\"int\"},{\"name\":\"offset\",\"type\":\"long\"},"
        "{\"name\":\"type\",\"type\":{\"type\":\"enum\",\"name\":\"Type\",\"symbols\":%s}},"
        "{\"name\":\"size\",\"type\":\"int\"},{\"name\":\"event\",\"type\":%s}]}",
        rf_json(arena, names), rf_json(arena, define_once(arena, events, "", rf_list(arena))));
}

static bool make_header(rf_export_writer *w, int32_t partitions, rf_error *err) {
    RF_SCRATCH(arena);
    rf_value *names = rf_list(&arena), *events = rf_list(&arena);
    uint64_t fingerprints[RF_EVENT_SCHEMAS];
    for (size_t number = 0; number < RF_EVENT_SCHEMAS; number++) {
        const rf_avro_layout *layout = rf_avro_layout_for(&arena, number, err);
        if (!layout)
            return false;
        fingerprints[number] = htole64(layout->fingerprint);
        if (!layout->version)
            rf_push(&arena, names, rf_string(&arena, rf_event_name(layout->type)));
        rf_push(&arena, events, rf_json_parse(&arena, layout->schema, err));
    }
    const char *unknown = rf_format(&arena, "%0*d", RF_HASH_DIGITS, 0);
    rf_buf *out = &w->frame;
    rf_buf_str(out, RF_CONTAINER_MAGIC);
    add_count(out, 6);
    add_metadata(out, "avro.codec", "null");
    add_metadata(out, "avro.schema", entry_schema(&arena, names, events));
    add_metadata(out, RF_META_PARTITIONS, rf_format(&arena, "%d", partitions));
    add_metadata(out, RF_META_FINGERPRINTS,
                 rf_base64(&arena, (rf_bytes){(const char *)fingerprints, sizeof fingerprints}));
    w->digest_at = add_metadata(out, RF_META_DIGEST, unknown);
    w->checksum_at = add_metadata(out, RF_META_CHECKSUM, unknown);
    add_count(out, 0);
    return true;
}

static bool cannot_write(const rf_export_writer *w, rf_error *err) {
    return rf_fail(err, RF_UNAVAILABLE, "cannot write %s: %s; mend that, or name another file",
                   w->path, strerror(errno));
}

// The header and each block end with the sync marker.
static bool write_frame(rf_export_writer *w, rf_error *err) {
    rf_buf_add(&w->frame, w->sync, sizeof w->sync);
    size_t size = w->frame.size;
    w->size += size;
    w->frame.size = 0;
    return fwrite(w->frame.data, 1, size, w->file) == size || cannot_write(w, err);
}

static bool write_block(rf_export_writer *w, rf_error *err) {
    if (!w->entries)
        return true;
    add_count(&w->frame, w->entries);
    add_count(&w->frame, (int64_t)w->block.size);
    rf_buf_add(&w->frame, w->block.data, w->block.size);
    w->block.size = 0;
    w->entries = 0;
    return write_frame(w, err);
}

static bool open_partial(rf_export_writer *w, rf_error *err) {
    char *name = rf_format(&w->arena, "%s.partial-XXXXXX", w->path);
    int fd = getentropy(w->sync, sizeof w->sync) ? -1 : mkostemp(name, O_CLOEXEC);
    if (fd < 0)
        return cannot_write(w, err);
    w->partial = name;
    w->file = fdopen(fd, "w+");
    return w->file || cannot_write(w, err);
}

rf_export_writer *rf_export_begin(const char *path, int32_t partitions, rf_error *err) {
    rf_export_writer *w = rf_heap_alloc(sizeof *w);
    w->path = rf_strdup(&w->arena, path);
    w->block.arena = w->frame.arena = &w->arena;
    if (make_header(w, partitions, err) && open_partial(w, err) && write_frame(w, err))
        return w;
    rf_export_free(w);
    return NULL;
}

bool rf_export_add(rf_export_writer *writer, const rf_record *record, const rf_event *event,
                   rf_error *err) {
    size_t size = record->value.size - OBJECT_HEADER;
    const int64_t counts[] = {record->partition, record->offset, event->type, (int64_t)size,
                              (int64_t)rf_schema_number(event)};
    for (size_t i = 0; i < RF_COUNT(counts); i++)
        add_count(&writer->block, counts[i]);
    rf_buf_add(&writer->block, record->value.data + OBJECT_HEADER, size);
    writer->entries++;
    return writer->block.size < BLOCK_SIZE || write_block(writer, err);
}

static bool fill_in(const rf_export_writer *w, size_t at, const char *hash) {
    return hash && pwrite(fileno(w->file), hash, RF_HASH_DIGITS, (off_t)at) == RF_HASH_DIGITS;
}

static bool add_checksum(rf_export_writer *w) {
    char *data = mmap(NULL, w->size, PROT_READ, MAP_SHARED, fileno(w->file), 0);
    if (data == MAP_FAILED)
        return false;
    const char *hash = rf_container_checksum(&w->arena, (rf_bytes){data, w->size}, w->checksum_at);
    munmap(data, w->size);
    return fill_in(w, w->checksum_at, hash);
}

bool rf_export_finish(rf_export_writer *writer, const char *digest, rf_error *err) {
    if (!write_block(writer, err))
        return false;
    if (fflush(writer->file) || !fill_in(writer, writer->digest_at, digest) ||
        !add_checksum(writer) || fsync(fileno(writer->file)) ||
        rename(writer->partial, writer->path))
        return cannot_write(writer, err);
    int folder = open(dirname(writer->partial), O_RDONLY | O_CLOEXEC);
    writer->partial = NULL;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

void rf_export_free(rf_export_writer *writer) {
    if (!writer)
        return;
    if (writer->file)
        (void)fclose(writer->file);
    if (writer->partial)
        unlink(writer->partial);
    rf_arena_free(&writer->arena);
    free(writer);
}
