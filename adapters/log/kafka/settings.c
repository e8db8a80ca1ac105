// Parses a Kafka log's location and the user's librdkafka properties.
#include "adapters/log/kafka/client.h"

#include "adapters/log/common/open.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_PREFIX = 200, LARGEST_FILE = 256 << 10 };

#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC SMALL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// The properties that the log's guarantees depend on, including their aliases. A user may set one
// only to a value that agrees with refold's own.
static const struct {
    const char *name, *agreeing[2];
} reserved[] = {
    {"acks", {"all", "-1"}},
    {"request.required.acks", {"all", "-1"}},
    {"enable.idempotence", {"true"}},
    {"enable.gapless.guarantee", {"true"}},
    {"message.timeout.ms", {"0"}},
    {"delivery.timeout.ms", {"0"}},
    {"retries", {"2147483647"}},
    {"message.send.max.retries", {"2147483647"}},
    {"delivery.report.only.error", {"false"}},
    {"queuing.strategy", {"fifo"}},
    {"transactional.id", {0}},
    {"allow.auto.create.topics", {"false"}},
    {"auto.offset.reset", {"error"}},
    {"check.crcs", {"true"}},
    {"isolation.level", {"read_committed"}},
    {"enable.partition.eof", {"true"}},
    {"enable.auto.commit", {"false"}},
    {"auto.commit.enable", {"false"}},
    {"enable.auto.offset.store", {"false"}},
    {"group.id", {0}},
    {"group.instance.id", {0}},
    {"group.protocol", {"classic"}},
    {"partition.assignment.strategy", {"cooperative-sticky"}},
    {"enabled_events", {0}},
    {"log.queue", {"false"}},
};

static bool only_of(const char *text, const char *allowed) {
    return *text && !text[strspn(text, allowed)];
}

static bool read_location(rf_arena *arena, const char *location, rf_kafka_settings *settings,
                          rf_error *err) {
    const char *brokers = location + strlen(RF_KAFKA_SCHEME), *slash = strchrnul(brokers, '/');
    settings->brokers = rf_strndup(arena, brokers, (size_t)(slash - brokers));
    settings->prefix = rf_strdup(arena, *slash ? slash + 1 : "");
    // The error doesn't quote the location, since a mistyped one may hold a password.
    if (!only_of(settings->brokers, ALPHANUMERIC ".-_:,[]") || !*settings->prefix)
        return rf_fail(
            err, RF_BAD_INPUT,
            "a Kafka log is named kafka://HOST:PORT[,HOST:PORT...]/PREFIX; correct --log");
    if (!only_of(settings->prefix, ALPHANUMERIC ".-_") || strlen(settings->prefix) > LONGEST_PREFIX)
        return rf_fail(
            err, RF_BAD_INPUT,
            "a topic prefix is at most %d letters, digits, '.', '-' and '_'; correct --log",
            LONGEST_PREFIX);
    for (rf_topic topic = 0; topic < RF_TOPICS; topic++)
        settings->topics[topic] = rf_format(arena, "%s.%s", settings->prefix, rf_topic_name(topic));
    return true;
}

static char *trimmed(rf_arena *arena, const char *start, const char *end) {
    while (start < end && strchr(" \t\r", *start))
        start++;
    while (start < end && strchr(" \t\r", end[-1]))
        end--;
    return rf_strndup(arena, start, (size_t)(end - start));
}

// A secret that was wrapped onto a second line can look like a property, if it ends in base64's
// padding. No name of librdkafka's has a capital letter.
static bool is_property_name(const char *name) {
    return only_of(name, strchr(name, '.') ? ALPHANUMERIC "._" : SMALL_LETTERS "_");
}

// Errors never quote a value, or a line that may be a value, since that may be a secret.
static bool add_property(rf_arena *arena, const char *text, rf_value *properties, rf_error *err) {
    const char *equals = strchrnul(text, '='), *name = trimmed(arena, text, equals);
    if (!*equals || !is_property_name(name))
        return rf_fail(err, RF_BAD_INPUT, "expected key=value");
    if (rf_eq(name, "sasl.mechanisms")) // under one name, the later setting overrides the earlier
        name = "sasl.mechanism";
    const char *value = trimmed(arena, equals + 1, equals + strlen(equals));
    const char *bare = rf_starts(name, "topic.") ? name + strlen("topic.") : name;
    for (size_t i = 0; i < RF_COUNT(reserved); i++) {
        if (!rf_eq(reserved[i].name, bare))
            continue;
        const char *const *agreeing = reserved[i].agreeing;
        return (*value && (rf_eq(value, agreeing[0]) || rf_eq(value, agreeing[1]))) ||
               rf_fail(err, RF_BAD_INPUT, "refold sets %s itself, to keep the log safe; remove it",
                       name);
    }
    // A file that is shared with other tools names its brokers. refold takes them from --log
    // instead.
    if (rf_eq(name, "bootstrap.servers") || rf_eq(name, "metadata.broker.list"))
        return true;
    rf_set_str(arena, properties, name, value);
    return true;
}

bool rf_kafka_properties_parse(rf_arena *arena, const char *file, rf_bytes text,
                               rf_value *properties, rf_error *err) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *at = text.data, *end = at + text.size;
    if (memchr(at, 0, text.size))
        return rf_fail(err, RF_BAD_INPUT, "%s is not plain text; save it as UTF-8", file);
    if (text.size >= 3 && memcmp(at, byte_order_mark, 3) == 0)
        at += 3;
    for (int number = 1; at < end; number++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        const char *line = trimmed(arena, at, stop ? stop : end);
        if (*line && *line != '#' && !add_property(arena, line, properties, err))
            return rf_wrap(err, "%s:%d", file, number);
        at = stop ? stop + 1 : end;
    }
    return true;
}

static bool read_file(rf_arena *arena, const char *path, rf_value *properties, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *name = rf_one_line(&scratch, path, 300);
    char *text = rf_alloc(&scratch, LARGEST_FILE + 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, LARGEST_FILE + 1, file) : 0;
    int problem = !file || ferror(file) ? errno : size > LARGEST_FILE ? EFBIG : 0;
    if (file)
        (void)fclose(file);
    if (problem)
        return rf_fail(err, RF_BAD_INPUT, "cannot read %s: %s; check --kafka-config", name,
                       strerror(problem));
    return rf_kafka_properties_parse(arena, name, (rf_bytes){text, size}, properties, err);
}

static bool is_secret(const char *name) {
    static const char *const secret_parts[] = {"pass", "secret", ".pem", "jaas",
                                               "oauthbearer.config"};
    for (size_t i = 0; i < RF_COUNT(secret_parts); i++)
        if (strstr(name, secret_parts[i]))
            return true;
    return false;
}

// librdkafka's default protocol is PLAINTEXT, with which it ignores all settings for TLS and SASL.
static bool check_protocol(const rf_value *properties, rf_error *err) {
    if (rf_get(properties, "security.protocol"))
        return true;
    RF_EACH(property, properties)
        if (rf_starts(property->key, "ssl.") || rf_starts(property->key, "sasl."))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s would be ignored, and the log sent in clear; set "
                           "security.protocol to SSL, or to SASL_SSL to log in",
                           property->key);
    return true;
}

bool rf_kafka_settings_read(rf_arena *arena, const rf_log_options *options,
                            rf_kafka_settings *settings, rf_error *err) {
    rf_value *properties = rf_object(arena), *secrets = rf_object(arena);
    *settings = (rf_kafka_settings){.properties = properties, .secrets = secrets};
    if (!read_location(arena, options->location, settings, err) ||
        (options->properties_file && !read_file(arena, options->properties_file, properties, err)))
        return false;
    for (size_t i = 0; i < options->property_count; i++)
        if (!add_property(arena, options->properties[i], properties, err))
            return rf_wrap(err, "-X");
    RF_EACH(property, properties)
        if (is_secret(property->key) && !rf_is_zero(property->value))
            rf_set(arena, secrets, property->key, property->value);
    if (options->token_source_for &&
        !options->token_source_for(arena, settings->brokers, properties, &settings->token_source,
                                   err))
        return false;
    return check_protocol(properties, err);
}

rf_kafka_settings rf_kafka_settings_for(rf_arena *arena, const rf_kafka_settings *settings,
                                        const char *team) {
    rf_kafka_settings own = *settings;
    own.team = rf_strdup(arena, team);
    own.topics[RF_TOPIC_DESIRED] =
        rf_format(arena, "%s.%s.%s", settings->prefix, rf_topic_name(RF_TOPIC_DESIRED), team);
    return own;
}
