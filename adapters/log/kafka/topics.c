// Makes the log's topics, and refuses a journal whose settings could lose records.
#include "adapters/log/kafka/probe.h"

#include "adapters/log/common/open.h"
#include "adapters/log/kafka/replicas.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { REPLICATION = 3, CREATION_TIMEOUT = 30000 };

#define UNCLEAN_ELECTION "unclean.leader.election.enable"
#define MIN_IN_SYNC "min.insync.replicas"

static const struct {
    const char *name, *value, *danger;
    bool by_default; // Apache Kafka's own default is that value
} journal_settings[] = {
    {"retention.ms", "-1", "finite retention", false},
    {"retention.bytes", "-1", "finite retention", true},
    {"cleanup.policy", "delete", "compaction", true},
    {UNCLEAN_ELECTION, "false", "unclean leader election", true},
};

// What the cluster says of the journal's settings, besides those that are wrong.
typedef struct {
    bool hidden[RF_COUNT(journal_settings)];
    rf_kafka_replication replication;
} findings;

static rd_kafka_AdminOptions_t *admin_options(const rf_kafka_client *probe, int timeout) {
    rd_kafka_AdminOptions_t *options =
        rd_kafka_AdminOptions_new(probe->handle, RD_KAFKA_ADMIN_OP_ANY);
    rd_kafka_AdminOptions_set_request_timeout(options, timeout, NULL, 0);
    rd_kafka_AdminOptions_set_operation_timeout(options, timeout, NULL, 0);
    return options;
}

// Waits for an admin request's result, which always comes, and frees what the request used.
static rd_kafka_event_t *admin_result(rd_kafka_AdminOptions_t *options, rd_kafka_queue_t *queue) {
    rd_kafka_event_t *result = NULL;
    while (!result)
        result = rd_kafka_queue_poll(queue, -1);
    rd_kafka_queue_destroy(queue);
    rd_kafka_AdminOptions_destroy(options);
    return result;
}

// Two replicas must both be in sync, although a restart then stops appends. With one in sync, a
// failure could lose an intent whose cloud write has been sent.
static void describe(rd_kafka_NewTopic_t *request, rf_topic topic, int32_t replication) {
    RF_SCRATCH(arena);
    rd_kafka_NewTopic_set_config(request, MIN_IN_SYNC, replication > 1 ? "2" : "1");
    if (topic == RF_TOPIC_EVENTS) {
        for (size_t i = 0; i < RF_COUNT(journal_settings); i++)
            if (!rf_eq(journal_settings[i].name, UNCLEAN_ELECTION))
                rd_kafka_NewTopic_set_config(request, journal_settings[i].name,
                                             journal_settings[i].value);
        return;
    }
    rd_kafka_NewTopic_set_config(request, "cleanup.policy",
                                 topic == RF_TOPIC_STATUS ? "compact" : "delete");
    if (topic != RF_TOPIC_STATUS)
        rd_kafka_NewTopic_set_config(request, "retention.ms",
                                     rf_format(&arena, "%" PRId64, RF_REQUEST_RETENTION));
}

static bool check_creation(rf_kafka_client *probe, rd_kafka_event_t *result, bool *refused,
                           rf_error *err) {
    if (rd_kafka_event_error(result))
        return rf_kafka_unanswered(probe, rd_kafka_event_error(result), err);
    size_t count = 0;
    const rd_kafka_topic_result_t *answer =
        rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(result), &count)[0];
    rd_kafka_resp_err_t code = rd_kafka_topic_result_error(answer);
    if (!code || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
        return true;
    *refused = code == RD_KAFKA_RESP_ERR_POLICY_VIOLATION ||
               code == RD_KAFKA_RESP_ERR_INVALID_CONFIG ||
               code == RD_KAFKA_RESP_ERR_INVALID_REQUEST;
    const char *why = rd_kafka_topic_result_error_string(answer);
    rf_kafka_fail(probe->settings, err, RF_UNAVAILABLE, why ? why : rd_kafka_err2str(code));
    return rf_fail(err, RF_UNAVAILABLE,
                   "cannot create the topic %s (%s); mend that and run `refold init` again",
                   rd_kafka_topic_result_name(answer), err->text);
}

// Sets *refused if the cluster objects to the topic's settings.
static bool ask_to_create(rf_kafka_client *probe, rf_topic topic, int32_t partitions,
                          int32_t replication, bool sets_all, bool *refused, rf_error *err) {
    char why[256];
    rd_kafka_NewTopic_t *request = rd_kafka_NewTopic_new(probe->settings->topics[topic], partitions,
                                                         replication, why, sizeof why);
    if (!request)
        return rf_fail(err, RF_BAD_INPUT, "cannot create a topic: %s", why);
    describe(request, topic, replication);
    if (sets_all)
        rd_kafka_NewTopic_set_config(request, UNCLEAN_ELECTION, "false");
    // Timestamps tell a team's topic that was made again from one that was cut short.
    if (sets_all && probe->settings->team)
        rd_kafka_NewTopic_set_config(request, "message.timestamp.type", "LogAppendTime");
    rd_kafka_AdminOptions_t *options = admin_options(probe, CREATION_TIMEOUT);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(probe->handle);
    rd_kafka_CreateTopics(probe->handle, &request, 1, options, queue);
    rd_kafka_event_t *result = admin_result(options, queue);
    bool created = check_creation(probe, result, refused, err);
    rd_kafka_event_destroy(result);
    rd_kafka_NewTopic_destroy(request);
    return created;
}

// Creates a topic. Another `refold init` may be doing the same, so *layout is what the cluster
// reports afterwards, which may differ from what was asked for.
static bool create(rf_kafka_client *probe, rf_topic topic, int32_t partitions, int32_t replication,
                   rf_kafka_layout *layout, rf_error *err) {
    bool refused = false;
    bool created = ask_to_create(probe, topic, partitions, replication, true, &refused, err);
    // Some managed clusters let no topic choose how its leader is elected. The topic then takes the
    // cluster's default, which the check of the journal's settings goes on to judge.
    if (refused)
        created = ask_to_create(probe, topic, partitions, replication, false, &refused, err);
    for (int64_t deadline = rf_kafka_clock() + CREATION_TIMEOUT; created; usleep(20000)) {
        bool answered = rf_kafka_layout_of(probe, topic, layout, err);
        if ((answered && layout->partitions) || rf_kafka_clock() > deadline)
            return answered;
    }
    return false;
}

static bool choose_replication(const rf_log_options *options, int32_t brokers, int32_t *replication,
                               rf_error *err) {
    RF_SCRATCH(arena);
    if (options->replication > brokers)
        return rf_fail(err, RF_BAD_INPUT,
                       "--replication %d needs as many brokers, and the cluster has %d; lower it",
                       options->replication, brokers);
    *replication = options->replication    ? options->replication
                   : brokers < REPLICATION ? brokers
                                           : REPLICATION;
    if (!options->replication && brokers < REPLICATION)
        rf_log_warn(options, rf_format(&arena,
                                       "the cluster has only %d broker%s, so the log gets "
                                       "replication %d; production needs %d",
                                       brokers, brokers == 1 ? "" : "s", brokers, REPLICATION));
    return true;
}

// Returns NULL if the cluster leaves the setting out, or withholds its value.
static const rd_kafka_ConfigEntry_t *entry_of(const rd_kafka_ConfigResource_t *resource,
                                              const char *name) {
    size_t count = 0;
    const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(resource, &count);
    for (size_t i = 0; i < count; i++)
        if (rf_eq(rd_kafka_ConfigEntry_name(entries[i]), name))
            return rd_kafka_ConfigEntry_value(entries[i]) ? entries[i] : NULL;
    return NULL;
}

static bool check_entries(const char *topic, const rd_kafka_ConfigResource_t *resource,
                          findings *found, rf_error *err) {
    RF_SCRATCH(arena);
    for (size_t s = 0; s < RF_COUNT(journal_settings); s++) {
        const char *name = journal_settings[s].name;
        const rd_kafka_ConfigEntry_t *entry = entry_of(resource, name);
        const char *value = entry ? rd_kafka_ConfigEntry_value(entry) : NULL;
        found->hidden[s] = !value;
        if (value && !rf_eq(value, journal_settings[s].value))
            return rf_fail(
                err, RF_FATAL,
                "the journal %s has %s (%s=%s) and could lose records; set %s=%s on the topic",
                topic, journal_settings[s].danger, name, rf_one_line(&arena, value, 60), name,
                journal_settings[s].value);
    }
    const rd_kafka_ConfigEntry_t *in_sync = entry_of(resource, MIN_IN_SYNC);
    long number = in_sync ? strtol(rd_kafka_ConfigEntry_value(in_sync), NULL, 10) : 0;
    found->replication.in_sync = number > 0 && number <= INT32_MAX ? (int32_t)number : 0;
    found->replication.chosen = in_sync && rd_kafka_ConfigEntry_source(in_sync) ==
                                               RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG;
    return true;
}

static bool check_description(rf_kafka_client *probe, rd_kafka_event_t *result, bool writes,
                              findings *found, rf_error *err) {
    if (rd_kafka_event_error(result))
        return rf_kafka_unanswered(probe, rd_kafka_event_error(result), err);
    const char *topic = probe->settings->topics[RF_TOPIC_EVENTS];
    size_t count = 0;
    const rd_kafka_ConfigResource_t *resource = rd_kafka_DescribeConfigs_result_resources(
        rd_kafka_event_DescribeConfigs_result(result), &count)[0];
    rd_kafka_resp_err_t code = rd_kafka_ConfigResource_error(resource);
    if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)
        return !writes ||
               rf_fail(err, RF_UNAVAILABLE,
                       "cannot check that %s keeps its records; grant DescribeConfigs on it",
                       topic);
    return code ? rf_kafka_unanswered(probe, code, err)
                : check_entries(topic, resource, found, err);
}

static bool read_settings(rf_kafka_client *probe, bool writes, findings *found, rf_error *err) {
    rd_kafka_ConfigResource_t *request = rd_kafka_ConfigResource_new(
        RD_KAFKA_RESOURCE_TOPIC, probe->settings->topics[RF_TOPIC_EVENTS]);
    rd_kafka_AdminOptions_t *options = admin_options(probe, RF_KAFKA_TIMEOUT);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(probe->handle);
    rd_kafka_DescribeConfigs(probe->handle, &request, 1, options, queue);
    rd_kafka_event_t *result = admin_result(options, queue);
    bool safe = check_description(probe, result, writes, found, err);
    rd_kafka_event_destroy(result);
    rd_kafka_ConfigResource_destroy(request);
    return safe;
}

bool rf_kafka_check_settings(rf_kafka_client *probe, bool writes, rf_error *err) {
    return read_settings(probe, writes, &(findings){0}, err);
}

static const rf_value *hidden_line(rf_arena *arena, const char *journal, const char *name,
                                   const char *wanted) {
    return rf_string(arena, rf_format(arena,
                                      "the cluster does not show %s for the journal %s; make sure "
                                      "that it acts as %s=%s, or the journal could lose records",
                                      name, journal, name, wanted));
}

// A hidden setting is no error in itself, because a broker that stores and replicates in another
// way than Apache Kafka may not have it.
static rf_value *hidden_lines(rf_arena *arena, const char *journal, const findings *found) {
    rf_value *lines = rf_list(arena);
    for (size_t s = 0; s < RF_COUNT(journal_settings); s++)
        if (found->hidden[s])
            rf_push(
                arena, lines,
                hidden_line(arena, journal, journal_settings[s].name, journal_settings[s].value));
    if (!found->replication.in_sync && found->replication.replicas > 1)
        rf_push(arena, lines, hidden_line(arena, journal, MIN_IN_SYNC, "2"));
    return lines;
}

// A topic that someone else made probably has the default for a setting that is hidden. No log may
// start on it if that default loses records.
static bool check_adoptable(rf_kafka_client *probe, const findings *found, rf_error *err) {
    for (size_t s = 0; s < RF_COUNT(journal_settings); s++) {
        if (!found->hidden[s] || journal_settings[s].by_default)
            continue;
        int64_t end = 0;
        if (!rf_kafka_offsets(probe, RF_TOPIC_EVENTS, 0, 1, RD_KAFKA_OFFSET_END, &end, err))
            return false;
        if (!end)
            return rf_fail(err, RF_FATAL,
                           "the cluster does not show %s for the empty topic %s, which may have %s "
                           "and lose records; delete the topic, so that refold creates it",
                           journal_settings[s].name, probe->settings->topics[RF_TOPIC_EVENTS],
                           journal_settings[s].danger);
    }
    return true;
}

// Only `init` refuses a risk, and every new log passes through it. A log that began with one
// replica has min.insync.replicas=1, and its workers must not stop because someone gave it more.
static bool check_at_opening(rf_kafka_client *probe, const rf_log_options *options,
                             int32_t replicas, bool just_created, rf_error *err) {
    RF_SCRATCH(arena);
    const char *journal = probe->settings->topics[RF_TOPIC_EVENTS], *line = NULL;
    bool init = options->mode == RF_LOG_INIT;
    findings found = {.replication.replicas = replicas};
    if (!read_settings(probe, init, &found, err) ||
        (init && !just_created && !check_adoptable(probe, &found, err)))
        return false;
    rf_kafka_risk risk = rf_kafka_risk_of(&arena, journal, found.replication, &line);
    if (init && risk == RF_KAFKA_NEEDLESS_RISK)
        return rf_fail(err, RF_FATAL, "%s", line);
    RF_EACH(hidden, init ? hidden_lines(&arena, journal, &found) : NULL)
        rf_log_warn(options, rf_str(hidden->value));
    if (init ? risk != RF_KAFKA_SOUND : options->mode == RF_LOG_WRITE && risk > RF_KAFKA_MAY_WAIT)
        rf_log_warn(options, line);
    return true;
}

static bool fail_as_missing(const rf_kafka_settings *settings, rf_topic topic, rf_error *err) {
    if (topic == RF_TOPIC_DESIRED && settings->team)
        return rf_fail(err, RF_BAD_INPUT,
                       "the topic %s is missing from Kafka at %s; check the team's name, or for a "
                       "new team run `refold init --team %s`",
                       settings->topics[topic], settings->brokers, settings->team);
    return rf_fail(
        err, RF_BAD_INPUT,
        "the topic %s is missing from Kafka at %s; check --log, or for a new log run `refold init`",
        settings->topics[topic], settings->brokers);
}

// *replication is 0 until a topic first has to be created. It is chosen then, and reused.
static bool find_topic(rf_kafka_client *probe, const rf_log_options *options, rf_topic topic,
                       int32_t partitions, int32_t *replication, rf_kafka_layout *layout,
                       rf_error *err) {
    if (!rf_kafka_layout_of(probe, topic, layout, err))
        return false;
    // A client that only submits requests may not be allowed to see the topics that workers write.
    if (layout->denied)
        return (options->mode == RF_LOG_WRITE && topic > RF_TOPIC_EVENTS) ||
               rf_kafka_denied(probe->settings, topic, err);
    if (!layout->partitions && options->mode == RF_LOG_INIT &&
        !((*replication || choose_replication(options, layout->brokers, replication, err)) &&
          create(probe, topic, partitions, *replication, layout, err)))
        return false;
    return layout->partitions || fail_as_missing(probe->settings, topic, err);
}

bool rf_kafka_team_topic(rf_kafka_client *probe, const char *team, bool make, rf_error *err) {
    RF_SCRATCH(arena);
    rf_kafka_settings settings = rf_kafka_settings_for(&arena, probe->settings, team);
    rf_kafka_client borrowed = {&settings, probe->handle, .events = probe->events};
    rf_kafka_layout journal, layout;
    const rf_log_options options = {.mode = make ? RF_LOG_INIT : RF_LOG_READ};
    bool found =
        rf_kafka_layout_of(probe, RF_TOPIC_EVENTS, &journal, err) &&
        find_topic(&borrowed, &options, RF_TOPIC_DESIRED, 1, &journal.replicas, &layout, err);
    if (borrowed.topics[RF_TOPIC_DESIRED])
        rd_kafka_topic_destroy(borrowed.topics[RF_TOPIC_DESIRED]);
    return found && (layout.partitions == 1 ||
                     rf_fail(err, RF_FATAL,
                             "the topic %s has %d partitions and needs 1; delete it, and run "
                             "`refold init --team %s`",
                             settings.topics[RF_TOPIC_DESIRED], layout.partitions, team));
}

bool rf_kafka_topics_open(rf_kafka_client *probe, const rf_log_options *options,
                          int32_t *partitions, rf_error *err) {
    const char *const *names = probe->settings->topics;
    int32_t replication = 0,
            asked = options->partitions ? options->partitions : RF_DEFAULT_PARTITIONS;
    rf_kafka_layout layout = {0};
    if (!find_topic(probe, options, RF_TOPIC_EVENTS, asked, &replication, &layout, err) ||
        !check_at_opening(probe, options, layout.replicas, replication > 0, err))
        return false;
    *partitions = layout.partitions;
    if (*partitions > RF_MOST_PARTITIONS)
        return rf_fail(
            err, RF_FATAL,
            "the journal %s has %d partitions, and refold takes at most %d; use another prefix",
            names[RF_TOPIC_EVENTS], *partitions, RF_MOST_PARTITIONS);
    for (rf_topic topic = 0; options->mode != RF_LOG_READ && topic < RF_TOPICS; topic++) {
        int32_t wanted = topic == RF_TOPIC_STATUS ? *partitions : 1;
        if (topic == RF_TOPIC_EVENTS)
            continue;
        if (!find_topic(probe, options, topic, wanted, &replication, &layout, err))
            return false;
        if (!layout.denied && layout.partitions != wanted)
            return rf_fail(err, RF_FATAL,
                           "the topic %s has %d partitions and needs %d; unless the journal's "
                           "count was changed, delete that topic and run `refold init`",
                           names[topic], layout.partitions, wanted);
    }
    return true;
}

bool rf_kafka_topics_review(rf_kafka_client *probe, rf_arena *arena, rf_value *doubts,
                            rf_error *err) {
    const char *journal = probe->settings->topics[RF_TOPIC_EVENTS], *line = NULL;
    rf_kafka_layout layout;
    int32_t partitions = 0;
    if (!rf_kafka_topics_open(probe, &(rf_log_options){.mode = RF_LOG_WRITE}, &partitions, err) ||
        !rf_kafka_layout_of(probe, RF_TOPIC_EVENTS, &layout, err))
        return false;
    findings found = {.replication.replicas = layout.replicas};
    if (!read_settings(probe, true, &found, err))
        return false;
    RF_EACH(hidden, hidden_lines(arena, journal, &found))
        rf_push(arena, doubts, hidden->value);
    if (layout.replicas == 1)
        line = rf_format(arena,
                         "the journal %s has one replica, and would be lost with that broker's "
                         "disk; production needs %d",
                         journal, REPLICATION);
    if (rf_kafka_risk_of(arena, journal, found.replication, &line) == RF_KAFKA_NEEDLESS_RISK)
        return rf_fail(err, RF_FATAL, "%s", line);
    rf_push(arena, doubts, rf_string(arena, line));
    return true;
}
