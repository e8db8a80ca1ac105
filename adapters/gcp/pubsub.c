// Pub/Sub's spellings: of topics, and of durations.
#include "adapters/gcp/kinds.h"

#include <string.h>

// Google writes 0, 3, 6 or 9 decimals.
static const char *normal_duration(rf_arena *arena, const char *text) {
    const char *dot = strchr(text, '.');
    if (!dot || !rf_ends(dot, "s"))
        return text;
    int whole = (int)(dot - text), decimals = (int)strlen(dot) - 2;
    while (decimals > 0 && dot[decimals] == '0')
        decimals--;
    return rf_format(arena, "%.*s%.*ss", decimals ? whole + 1 + decimals : whole, text,
                     (3 - decimals % 3) % 3, "00");
}

void rf_gcp_tidy_durations(rf_arena *arena, rf_value *inputs) {
    static const char *const paths[] = {
        "messageRetentionDuration",       "expirationPolicy.ttl",
        "retryPolicy.minimumBackoff",     "retryPolicy.maximumBackoff",
        "cloudStorageConfig.maxDuration",
    };
    for (size_t i = 0; i < RF_COUNT(paths); i++) {
        const char *text = rf_str(rf_at(inputs, paths[i]));
        if (!text)
            continue;
        const char *top = rf_strndup(arena, paths[i], strcspn(paths[i], "."));
        const rf_value *normal = rf_string(arena, normal_duration(arena, text));
        rf_set(arena, inputs, top, rf_get(rf_with(arena, inputs, paths[i], normal), top));
    }
}

static const char *own_sets(const rf_gcp_work *work) {
    return rf_format(work->arena, "projects/%s/topics/", rf_job_account(work->job));
}

static const rf_value *outgoing(const rf_gcp_work *work, const rf_value *fields) {
    const char *topic = rf_get_str(fields, "topic");
    if (!topic || strchr(topic, '/'))
        return fields;
    topic = rf_format(work->arena, "%s%s", own_sets(work), topic);
    return rf_with(work->arena, fields, "topic", rf_string(work->arena, topic));
}

// A topic of the same project is shown by its short name, unless the manifest has the long one.
static const rf_value *incoming(const rf_gcp_work *work, const rf_value *item) {
    const char *topic = rf_bytes_of(rf_get_str(item, "topic")).data, *own = own_sets(work);
    if (!rf_starts(topic, own) || rf_eq(topic, rf_get_str(work->task->inputs, "topic")))
        return item;
    return rf_with(work->arena, item, "topic", rf_string(work->arena, topic + strlen(own)));
}

const rf_gcp_code rf_gcp_subscription_code = {.outgoing = outgoing, .incoming = incoming};
