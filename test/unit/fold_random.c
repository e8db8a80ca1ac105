// Properties of the fold over seeded random journals. fold_rules.c has those of each single step.
#include "engine/state/serial.h"
#include "engine/state/store.h"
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

// One draw to a statement, because C leaves the order of initialisers open.
static rf_event random_content(uint64_t *seed) {
    static const rf_use uses[] = {{"f", "a", 1, 2, RF_USES}, {"g", "b", 3, 4, RF_PINS}};
    rf_event e = {.uses = uses, .nonce = "n"};
    const char **texts[] = {&e.manifest, &e.fingerprint, &e.claim,        &e.inputs,
                            &e.reason,   &e.result,      &e.identity.key, &e.identity.id,
                            &e.heir,     &e.call,        &e.message,      &e.observation.fields,
                            &e.subject};
    for (size_t i = 0; i < RF_COUNT(texts); i++)
        *texts[i] = word(seed);
    bool *flags[] = {&e.protect, &e.adopt, &e.replaces, &e.needs_person, &e.side_effect};
    for (size_t i = 0; i < RF_COUNT(flags); i++)
        *flags[i] = !below(seed, 5);
    e.type = (rf_event_type)below(seed, RF_EVENT_TYPES);
    e.why = (rf_cause)below(seed, RF_CAUSES);
    e.verb = (rf_verb)below(seed, RF_ORPHAN + 1);
    e.outcome = (rf_outcome)below(seed, RF_UNKNOWN + 1);
    e.fault = (rf_fault)below(seed, RF_FAULT_UNKNOWN + 1);
    e.origin = (rf_origin)below(seed, RF_AS_DUPLICATE + 1);
    e.observation.presence = (rf_presence)below(seed, RF_FOREIGN + 1);
    e.use_count = (size_t)below(seed, RF_COUNT(uses) + 1);
    e.deadline = below(seed, RF_HOUR);
    e.time = below(seed, RF_HOUR);
    return e;
}

// Mostly an event that fits the state, so that journals get deep. Sometimes one field is off.
static rf_event random_event(journal *j, uint64_t *seed) {
    static const char *const keys[] = {JOURNAL_KEY, "a", "b"};
    rf_event e = random_content(seed);
    e.resource = keys[below(seed, RF_COUNT(keys))];
    const rf_resource *resource = rf_resource_find(j->state, e.resource);
    if (resource && resource->intent && below(seed, 2))
        e.type = below(seed, 3) ? RF_RESPONDED : RF_RETRIED;
    for (const rf_object_state *o = resource ? resource->objects : NULL; o; o = o->next)
        e.object = below(seed, 2) ? o->serial : e.object;
    const rf_key_lock *claim = rf_key_lock_find(j->state, e.claim);
    if (claim)
        e.claimed_at = claim->requesters[below(seed, (int64_t)claim->count)].offset;
    if (e.type == RF_ADMITTED)
        e.source = j->source;
    e = journal_event(j, e);
    int64_t *fields[] = {&e.source, &e.uid, &e.basis, &e.generation, &e.intent, &e.attempt};
    if (!below(seed, 5))
        --*fields[below(seed, RF_COUNT(fields))];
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
    size_t doubts = 0, claims = 0;
    for (uint64_t seed = 300; seed < 300 + JOURNALS; seed++) {
        const entry *entries = random_journal(arena, seed);
        JOURNAL_OF(j, PARTITIONS);
        for (size_t i = 0; i < LENGTH; i++) {
            replay(&j, &entries[i]);
            if ((i + seed) % 7)
                continue;
            rf_mark marks[PARTITIONS];
            rf_error err;
            rf_state *read = snapshot_state(snapshot_of(arena, j.state), PARTITIONS, marks, &err);
            CHECK(read);
            for (int32_t p = 0; p < PARTITIONS; p++) {
                CHECK_INT(read->partitions[p].next, j.state->partitions[p].next);
                CHECK_INT(marks[p].next, read->partitions[p].next);
                CHECK(marks[p].first == (uint64_t)p && marks[p].last == ~(uint64_t)p);
                doubts += read->partitions[p].doubts.count;
                claims += read->partitions[p].claims.count;
            }
            rf_state_free(j.state);
            j.state = read;
            if (i % 2) // also without a digest between the snapshot and the tail
                CHECK_STR(rf_state_digest(arena, j.state), entries[i].digest);
        }
        CHECK_STR(rf_state_digest(arena, j.state), entries[LENGTH - 1].digest);
    }
    CHECK(doubts && claims);
}

static bool is_same_resource(rf_arena *arena, const rf_resource *a, const rf_resource *b) {
    rf_buf one = {.arena = arena}, other = {.arena = arena};
    rf_write_resource(&one, a);
    rf_write_resource(&other, b);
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
        rf_mark marks[PARTITIONS];
        rf_error err;
        rf_state_free(part.state);
        part.state = snapshot_part(snapshot_of(arena, j.state), PARTITIONS, keys, marks, &err);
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
    rf_mark marks[PARTITIONS];
    rf_error err;
    for (size_t i = 0; i < whole.size; i++) {
        CHECK(!snapshot_state((rf_bytes){copy, i}, PARTITIONS, marks, &err));
        copy[i] ^= 1;
        CHECK(!snapshot_state((rf_bytes){copy, whole.size}, PARTITIONS, marks, &err));
        CHECK_STR(err.text, "it is damaged");
        copy[i] ^= 1;
    }
    CHECK(!snapshot_state(whole, PARTITIONS - 1, marks, &err));
    CHECK_HAS(err.text, "number of partitions");

    rf_page_seal seal;
    char *end = copy + whole.size - sizeof seal;
    memcpy(&seal, end, sizeof seal);
    (end - seal.size)[strlen("refold ")]++;
    seal = rf_snapshot_seal((rf_bytes){end - seal.size, seal.size});
    memcpy(end, &seal, sizeof seal);
    CHECK(!snapshot_state((rf_bytes){copy, whole.size}, PARTITIONS, marks, &err));
    CHECK_HAS(err.text, "another release");
}
