// Prints the CPU seconds that Avro-C alone takes to decode an export's events: from memory, into
// reused generic values. Reading the file and finding each event's schema are not counted.
//
//   bare_avro FILE.avro
#include "engine/event/avro_layout.h"
#include "engine/runtime/scan.h"

#include <avro.h>
#include <endian.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BATCH = 4096, MARKER = 2, HEADER = 10 };

typedef struct {
    uint64_t fingerprints[RF_EVENT_TYPES];
    avro_value_t values[RF_EVENT_TYPES];
    avro_reader_t reader;
    rf_arena arena; // of the batch
    struct {
        avro_value_t *value;
        rf_bytes body;
    } batch[BATCH];
    size_t count;
    clock_t spent;
} bench;

static bool prepare(bench *b, rf_error *err) {
    for (rf_event_type type = 0; type < RF_EVENT_TYPES; type++) {
        const rf_avro_layout *layout = rf_avro_layout_for(&b->arena, type, err);
        avro_schema_t schema = NULL;
        if (!layout ||
            avro_schema_from_json_length(layout->schema.data, layout->schema.size, &schema) ||
            avro_generic_value_new(avro_generic_class_from_schema(schema), &b->values[type]))
            return rf_fail(err, RF_FATAL, "no value for %s", rf_event_name(type));
        b->fingerprints[type] = htole64(layout->fingerprint);
    }
    b->reader = avro_reader_memory(NULL, 0);
    return true;
}

static bool decode_batch(bench *b, rf_error *err) {
    clock_t began = clock();
    for (size_t i = 0; i < b->count; i++) {
        rf_bytes body = b->batch[i].body;
        avro_reader_memory_set_source(b->reader, body.data, (int64_t)body.size);
        if (avro_value_read(b->reader, b->batch[i].value))
            return rf_fail(err, RF_FATAL, "%s", avro_strerror());
    }
    b->spent += clock() - began;
    b->count = 0;
    rf_arena_free(&b->arena);
    return true;
}

static bool gather(void *context, const rf_record *record, rf_error *err) {
    bench *b = context;
    size_t type = 0, size = record->value.size - HEADER;
    while (memcmp(&b->fingerprints[type], record->value.data + MARKER, HEADER - MARKER) != 0)
        if (++type == RF_EVENT_TYPES)
            return rf_fail(err, RF_FATAL, "an event has an unknown schema");
    b->batch[b->count].value = &b->values[type];
    b->batch[b->count].body =
        (rf_bytes){rf_memdup(&b->arena, record->value.data + HEADER, size), size};
    return ++b->count < BATCH || decode_batch(b, err);
}

int main(int argc, char **argv) {
    static bench b;
    rf_error err = {.text = "usage: bare_avro FILE.avro"};
    rf_log *log = argc == 2 ? rf_log_open(&(rf_log_options){.location = argv[1]}, &err) : NULL;
    if (log && prepare(&b, &err) && rf_scan(log, gather, &b, &err) && decode_batch(&b, &err))
        return printf("%f\n", (double)b.spent / CLOCKS_PER_SEC) < 0;
    (void)fprintf(stderr, "%s\n", err.text);
    return 1;
}
