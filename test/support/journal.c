// Builds and folds a journal for the tests of the fold.
#include "test/support/journal.h"

#include "test/support/fold_rules.h"

journal journal_new(int32_t partitions) {
    journal j = {.state = rf_state_new(partitions), .now = RF_SECOND};
    rf_event created = {.type = RF_CREATED,
                        .created.log_id = JOURNAL_LOG,
                        .created.partitions = partitions,
                        .created.format = RF_FORMAT_VERSION};
    rf_error err;
    // Fold directly, because checking the rules would start the running digest.
    for (int32_t partition = 0; partition < partitions; partition++)
        CHECK(rf_fold(j.state, partition, 0, &created, &j.verdict, &err));
    return j;
}

void journal_free(journal *j) {
    rf_state_free(j->state);
}

rf_event journal_event(journal *j, rf_event event) {
    bool about_log = event.type < RF_APPLIED || event.type == RF_PAUSED || event.type == RF_RESUMED;
    if (!event.resource && !about_log)
        event.resource = JOURNAL_KEY;
    if (!event.source && rf_event_is_request(event.type))
        event.source = ++j->source;
    return up_to_date(j->state, event);
}

static int32_t home_of(const journal *j, const rf_event *event) {
    const char *key = rf_event_key(event);
    return *key ? rf_partition_of(key, j->state->partition_count) : 0;
}

const char *journal_fold(journal *j, rf_event event) {
    event.time = j->now += RF_SECOND;
    int32_t partition = home_of(j, &event);
    int64_t offset = j->state->partitions[partition].next;
    CHECK_STR(fold_by_the_rules(j->state, partition, offset, &event, &j->verdict), "");
    j->resource = rf_resource_find(j->state, JOURNAL_KEY);
    return j->verdict.accepted ? "accepted" : j->verdict.why_void;
}

int64_t journal_accept(journal *j, rf_event event, const char *file, int line) {
    check_str(file, line, journal_fold(j, event), "accepted");
    return j->state->partitions[home_of(j, &event)].next - 1;
}

int64_t journal_create(journal *j, const char *id) {
    int64_t serial = ACCEPT(*j, RF_INTENDED, .intended.verb = RF_CREATE, .intended.nonce = "n");
    ACCEPT(*j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = id);
    ACCEPT(*j, RF_OBSERVED, .observed.identity.id = id, .observed.observation.presence = RF_READY);
    ACCEPT(*j, RF_SETTLED, .settled.identity.id = id, .settled.inputs = "{}");
    return serial;
}
