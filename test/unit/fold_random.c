// Properties of the fold over seeded random journals. fold_rules.c has those of each single step.
#include "engine/event/avro_layout.h"
#include "engine/state/serial.h"
#include "engine/state/store.h"
#include "test/support/event_offsets.h"
#include "test/support/fold_rules.h"
#include "test/support/journal.h"
#include "test/support/snapshots.h"

#include <string.h>

enum { PARTITIONS = 3, JOURNALS = 30, LENGTH = 400, PREFIX_STEP = 50 };

typedef struct {
    rf_event event;
    int32_t partition;
    int64_t offset;
    bool accepted;
    const char *digest; // after it, as kept up event by event
} entry;

static int64_t below(uint64_t *seed, int64_t bound) {
    return (int64_t)(rf_random(seed) % (uint64_t)bound);
}

static const char *word(uint64_t *seed) {
    static const char *const words[] = {"", "{}", "{\"a\":1}", "Conflict"};
    return words[below(seed, RF_COUNT(words))];
}

// Fills each field of the record, from so few values that events often meet.
static void draw_fields(const rf_avro_field *record, char *base, uint64_t *seed) {
    static const rf_use uses[] = {{"f", "a", 1, 2, RF_USES}, {"g", "b", 3, 4, RF_PINS}};
    for (const rf_avro_field *f = record->fields; f < record->fields + record->field_count; f++) {
        char *member = base + f->offset;
        if (f->type == RF_AVRO_STRING)
            *(const char **)member = word(seed);
        if (f->type == RF_AVRO_BOOLEAN)
            *(bool *)member = !below(seed, 5);
        if (f->type == RF_AVRO_ENUM)
            *(int *)member = (int)below(seed, (int64_t)rf_count(f->symbols));
        if (f->is_time)
            *(int64_t *)member = below(seed, RF_HOUR);
        if (f->type == RF_AVRO_RECORD)
            draw_fields(f, member, seed);
        if (rf_eq(f->name, "uses")) {
            *(const rf_use **)member = uses;
            *(size_t *)(base + f->count_offset) = (size_t)below(seed, RF_COUNT(uses) + 1);
        }
    }
}

static rf_event random_content(rf_event_type type, uint64_t *seed) {
    static rf_arena arena;
    static const rf_avro_layout *layouts[RF_EVENT_TYPES];
    rf_error err;
    if (!layouts[type])
        layouts[type] = rf_avro_layout_for(&arena, type, &err);
    rf_event event = {.type = type};
    draw_fields(&layouts[type]->record, (char *)&event, seed);
    return event;
}

// Mostly an event that fits the state, so that journals get deep. Sometimes one field is off.
static rf_event random_event(journal *j, uint64_t *seed) {
    static const char *const keys[] = {JOURNAL_KEY, "a", "b"};
    const char *key = keys[below(seed, RF_COUNT(keys))];
    const rf_resource *resource = rf_resource_find(j->state, key);
    rf_event_type type = (rf_event_type)below(seed, RF_EVENT_TYPES);
    if (resource && resource->intent && below(seed, 2))
        type = below(seed, 3) ? RF_RESPONDED : RF_RETRIED;
    rf_event e = random_content(type, seed);
    e.resource = key;
    event_offsets offsets = offsets_of(&e);
    for (const rf_object_state *o = resource ? resource->objects : NULL; o; o = o->next)
        if (offsets.object && below(seed, 2))
            *offsets.object = o->serial;
    const rf_key_lock *lock =
        type == RF_RELEASED ? rf_key_lock_find(j->state, e.released.claim) : NULL;
    if (lock)
        e.released.claimed_at = lock->requesters[below(seed, (int64_t)lock->count)].offset;
    if (type == RF_ADMITTED)
        e.source = j->source;
    if (type == RF_CREATED)
        e.created.log_id = "another";
    e = journal_event(j, e);
    int64_t *fields[] = {&e.source,     &e.uid,         &e.basis,
                         &e.generation, offsets.intent, offsets.attempt};
    int64_t *off = below(seed, 5) ? NULL : fields[below(seed, RF_COUNT(fields))];
    if (off)
        --*off;
    return e;
}

static const entry *random_journal(rf_arena *arena, uint64_t seed) {
    JOURNAL_OF(j, PARTITIONS);
    entry *entries = RF_NEW(arena, entry, LENGTH);
    for (entry *e = entries; e < entries + LENGTH; e++) {
        e->event = random_event(&j, &seed);
        e->partition = below(&seed, 8) ? rf_partition_of(rf_event_key(&e->event), PARTITIONS)
                                       : (int32_t)below(&seed, PARTITIONS);
        e->offset = j.state->partitions[e->partition].next + below(&seed, 2);
        CHECK_STR(fold_by_the_rules(j.state, e->partition, e->offset, &e->event, &j.verdict), "");
        e->accepted = j.verdict.accepted;
        e->digest = rf_state_digest(arena, j.state);
    }
    return entries;
}

static void replay(journal *j, const entry *e) {
    rf_error err;
    CHECK(rf_fold(j->state, e->partition, e->offset, &e->event, &j->verdict, &err));
    CHECK_INT(j->verdict.accepted, e->accepted);
}

TEST(random_journals_have_each_event_both_accepted_and_void) {
    int counts[RF_EVENT_TYPES][2] = {0};
    for (uint64_t seed = 0; seed < JOURNALS; seed++) {
        const entry *entries = random_journal(arena, seed);
        for (const entry *e = entries; e < entries + LENGTH; e++)
            counts[e->event.type][e->accepted]++;
    }
    for (rf_event_type type = RF_APPLIED; type < RF_EVENT_TYPES; type++)
        if (!counts[type][false] || !counts[type][true])
            check_fail(__FILE__, __LINE__, rf_event_name(type));
}

TEST(the_running_digest_is_that_of_a_fresh_fold) {
    for (uint64_t seed = 100; seed < 100 + JOURNALS; seed++) {
        const entry *entries = random_journal(arena, seed);
        for (size_t length = PREFIX_STEP; length <= LENGTH; length += PREFIX_STEP) {
            JOURNAL_OF(fresh, PARTITIONS);
            for (size_t i = 0; i < length; i++)
                replay(&fresh, &entries[i]);
            CHECK_STR(rf_state_digest(arena, fresh.state), entries[length - 1].digest);
        }
    }
}

// Void requests stay, because they move the high-water mark.
TEST(void_events_and_the_order_of_partitions_make_no_difference) {
    for (uint64_t seed = 200; seed < 200 + JOURNALS; seed++) {
        const entry *entries = random_journal(arena, seed);
        JOURNAL_OF(fresh, PARTITIONS);
        for (int32_t partition = PARTITIONS - 1; partition >= 0; partition--)
            for (const entry *e = entries; e < entries + LENGTH; e++)
                if (e->partition == partition &&
                    (e->accepted || rf_event_is_request(e->event.type)))
                    replay(&fresh, e);
        CHECK_STR(rf_state_digest(arena, fresh.state), entries[LENGTH - 1].digest);
    }
}

TEST(a_snapshot_and_the_tail_after_it_give_the_digest_of_a_full_fold) {
    size_t uncertain_creates = 0, key_locks = 0;
    for (uint64_t seed = 300; seed < 300 + JOURNALS; seed++) {
        const entry *entries = random_journal(arena, seed);
        JOURNAL_OF(j, PARTITIONS);
        for (size_t i = 0; i < LENGTH; i++) {
            replay(&j, &entries[i]);
            if ((i + seed) % 7)
                continue;
            rf_bookmark bookmarks[PARTITIONS];
            rf_error err;
            rf_state *read =
                snapshot_state(snapshot_of(arena, j.state), PARTITIONS, bookmarks, &err);
            CHECK(read);
            for (int32_t p = 0; p < PARTITIONS; p++) {
                CHECK_INT(read->partitions[p].next, j.state->partitions[p].next);
                CHECK_INT(bookmarks[p].next, read->partitions[p].next);
                CHECK(bookmarks[p].first == (uint64_t)p && bookmarks[p].last == ~(uint64_t)p);
                uncertain_creates += read->partitions[p].uncertain_creates.count;
                key_locks += read->partitions[p].key_locks.count;
            }
            rf_state_free(j.state);
            j.state = read;
            if (i % 2) // also without a digest between the snapshot and the tail
                CHECK_STR(rf_state_digest(arena, j.state), entries[i].digest);
        }
        CHECK_STR(rf_state_digest(arena, j.state), entries[LENGTH - 1].digest);
    }
    CHECK(uncertain_creates && key_locks);
}

static bool is_same_resource(rf_arena *arena, const rf_resource *a, const rf_resource *b) {
    rf_buf one = {.arena = arena}, other = {.arena = arena};
    rf_write_snapshot_resource(&one, a);
    rf_write_snapshot_resource(&other, b);
    return one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
}

TEST(a_part_of_a_snapshot_and_the_tail_give_its_resource_as_a_full_fold_does) {
    for (uint64_t seed = 500; seed < 510; seed++) {
        const entry *entries = random_journal(arena, seed);
        JOURNAL_OF(j, PARTITIONS);
        JOURNAL_OF(part, PARTITIONS);
        const entry *first = entries;
        while (first->event.type != RF_APPLIED || !first->accepted)
            first++;
        for (int i = 0; i < 2000; i++) { // of the same kind, and enough for many pages
            const char *key = rf_format(arena, "%s/%d", first->event.resource, i);
            rf_resource_add(j.state, rf_partition_of(key, PARTITIONS), key);
        }
        for (size_t i = 0; i < LENGTH / 2; i++)
            replay(&j, &entries[i]);
        const rf_resource *wanted = rf_resource_find(j.state, first->event.resource);
        rf_value *keys = rf_list(arena);
        rf_push(arena, keys, rf_string(arena, wanted->key));
        rf_bookmark bookmarks[PARTITIONS];
        rf_error err;
        rf_state_free(part.state);
        part.state = snapshot_part(snapshot_of(arena, j.state), PARTITIONS, keys, bookmarks, &err);
        CHECK(part.state->resource_count < j.state->resource_count / 10);
        for (size_t i = LENGTH / 2; i < LENGTH; i++) {
            replay(&j, &entries[i]);
            const entry *e = &entries[i]; // its verdict differs if its resource was left out
            CHECK(rf_fold(part.state, e->partition, e->offset, &e->event, &part.verdict, &err));
            CHECK(is_same_resource(arena, wanted, rf_resource_find(part.state, wanted->key)));
        }
    }
}

TEST(a_snapshot_that_is_cut_short_changed_or_foreign_is_refused) {
    const entry *entries = random_journal(arena, 400);
    JOURNAL_OF(j, PARTITIONS);
    for (size_t i = 0; i < LENGTH; i++)
        replay(&j, &entries[i]);
    rf_bytes whole = snapshot_of(arena, j.state);
    char *copy = rf_memdup(arena, whole.data, whole.size);
    rf_bookmark bookmarks[PARTITIONS];
    rf_error err;
    for (size_t i = 0; i < whole.size; i++) {
        CHECK(!snapshot_state((rf_bytes){copy, i}, PARTITIONS, bookmarks, &err));
        copy[i] ^= 1;
        CHECK(!snapshot_state((rf_bytes){copy, whole.size}, PARTITIONS, bookmarks, &err));
        CHECK_STR(err.text, "it is damaged");
        copy[i] ^= 1;
    }
    CHECK(!snapshot_state(whole, PARTITIONS - 1, bookmarks, &err));
    CHECK_HAS(err.text, "number of partitions");

    rf_page_checksum sum;
    char *end = copy + whole.size - sizeof sum;
    memcpy(&sum, end, sizeof sum);
    (end - sum.size)[strlen("refold ")]++;
    sum = rf_snapshot_checksum((rf_bytes){end - sum.size, sum.size});
    memcpy(end, &sum, sizeof sum);
    CHECK(!snapshot_state((rf_bytes){copy, whole.size}, PARTITIONS, bookmarks, &err));
    CHECK_HAS(err.text, "another release");
}
