// Runs cloud tasks without the engine: cloud_task [CALL_TIMEOUT [KIND]] <tasks >results
//
// KIND is the text of a kind's file, to use in place of the built-in kinds.
//
// Each line of input is a task, or a list of tasks that start together and so form a batch. When
// they have ended it prints one line: the result, or the list of results in the same order.
//
//     {"type": "create", "kind": "ec2.VPC", "identity": {"region": "us-east-1"},
//      "inputs": {"cidrBlock": "10.0.0.0/16"},
//      "marks": {"log": "l", "uid": "0-1", "token": "t"}}
//
// Members are rf_task's and rf_result's, with JSON in place of JSON text, and enums in lower case
// ("not_yet"). `kind` is "ec2.VPC" or "vpc.ec2.aws.upbound.io". `deadline` is a time in
// milliseconds, and by default the call time-out from now. The members of `found` and of each of
// `listed` are id, locator, presence, fields, birth and marks. Blank values are left out.
// "marks" holds the owner tags, as in the schemas of the events.
//
// Inputs are tidied by the kind's rules. Where an object is found, `differs` lists the inputs that
// it doesn't satisfy, as [FIELD, UPDATE], in the kind's order.
#include "refold/cloud.h"
#include "refold/meaning.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char *const TYPES[] = {"connect", "read",   "find",   "list",   "users",
                                    "poll",    "create", "update", "delete", "orphan"};
static const char *const OUTCOMES[] = {"done", "partly", "refused", "unknown"};
static const char *const FAULTS[] = {"",       "absent",  "conflict", "throttled", "not_yet",
                                     "denied", "invalid", "unsent",   "unknown"};
static const char *const PRESENCES[] = {"absent", "pending", "ready", "foreign"};

typedef struct {
    rf_task task;
    const rf_value *result;
} slot;

typedef struct {
    rf_arena *arena;
    size_t unfinished;
} progress;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * RF_SECOND + time.tv_nsec / 1000000;
}

static const rf_kind *kind_named(rf_arena *arena, const rf_catalog *catalog, const char *name) {
    for (size_t i = 0; i < rf_catalog_size(catalog); i++) {
        const rf_kind *kind = rf_catalog_at(catalog, i);
        if (rf_eq(name, kind->id) ||
            rf_eq(name, rf_format(arena, "%s.%s", kind->service, kind->name)))
            return kind;
    }
    return NULL;
}

// The engine takes a locator from normalized inputs, and tests take it from the inputs as given.
// This respells the locator's strings, such as a URL that loses its scheme.
static const char *normalized_locator(rf_arena *arena, const rf_value *locator,
                                      const rf_value *given, const rf_value *normalized) {
    rf_value *copy = rf_edit(arena, locator);
    RF_EACH(entry, locator)
        if (rf_str(entry->value) && rf_equal(entry->value, rf_get(given, entry->key)))
            rf_set(arena, copy, entry->key, rf_get(normalized, entry->key));
    return rf_json(arena, copy);
}

static bool read_task(rf_arena *arena, const rf_catalog *catalog, const rf_value *from,
                      rf_task *task, rf_error *err) {
    size_t type = 0;
    while (type < RF_COUNT(TYPES) && !rf_eq(TYPES[type], rf_get_str(from, "type")))
        type++;
    const rf_value *identity = rf_get(from, "identity"), *owner_tags = rf_get(from, "marks");
    const rf_value *locator = rf_get(identity, "locator");
    *task = (rf_task){
        .type = (rf_task_type)type,
        .kind = kind_named(arena, catalog, rf_get_str(from, "kind")),
        .identity = {.config = rf_get_str(identity, "config"),
                     .account = rf_get_str(identity, "account"),
                     .region = rf_get_str(identity, "region"),
                     .key = rf_get_str(identity, "key"),
                     .id = rf_get_str(identity, "id"),
                     .locator = locator ? rf_text_of(arena, locator) : NULL},
        .inputs = rf_get(from, "inputs"),
        .observed = rf_get(from, "observed"),
        .result = rf_get(from, "result"),
        .call = rf_get_str(from, "call"),
        .changes = rf_get(from, "changes"),
        .steps_taken = rf_get(from, "stepsTaken"),
        .tags = rf_get(from, "tags"),
        .owner_tags = {rf_get_str(owner_tags, "log"), rf_get_str(owner_tags, "uid"),
                       rf_get_str(owner_tags, "token")},
        .token = rf_get_str(from, "token"),
        .deadline = (int64_t)rf_num(rf_get(from, "deadline")),
        .background = rf_true(rf_get(from, "background")),
    };
    if (task->kind && task->inputs) {
        rf_value *inputs = rf_edit(arena, task->inputs);
        rf_kind_normalize(arena, task->kind, inputs);
        if (rf_is(locator, RF_OBJECT))
            task->identity.locator = normalized_locator(arena, locator, task->inputs, inputs);
        task->inputs = inputs;
    }
    if (type == RF_COUNT(TYPES))
        return rf_fail(err, RF_BAD_INPUT, "a task needs a type, such as \"read\"");
    return task->kind || task->type == RF_TASK_CONNECT ||
           rf_fail(err, RF_BAD_INPUT, "a task needs a known kind, such as \"ec2.VPC\"");
}

static void put(rf_arena *arena, rf_value *object, const char *key, const char *text) {
    if (!rf_blank(text))
        rf_set_str(arena, object, key, rf_strdup(arena, text));
}

static const rf_value *show_found(rf_arena *arena, const rf_found *found) {
    const rf_observation *observation = &found->observation;
    rf_value *shown = rf_object(arena), *owner_tags = rf_object(arena);
    put(arena, owner_tags, "log", observation->owner_tags.log);
    put(arena, owner_tags, "uid", observation->owner_tags.uid);
    put(arena, owner_tags, "token", observation->owner_tags.token);
    put(arena, shown, "id", found->id);
    put(arena, shown, "presence", PRESENCES[observation->presence]);
    put(arena, shown, "birth", observation->birth);
    rf_set(arena, shown, "locator", rf_json_read(arena, found->locator));
    rf_set(arena, shown, "fields", rf_json_read(arena, observation->fields));
    rf_set(arena, shown, "marks", rf_count(owner_tags) ? owner_tags : NULL);
    return shown;
}

static const rf_value *differences(rf_arena *arena, const rf_task *task, const rf_value *have) {
    rf_value *differs = rf_list(arena);
    const rf_field *all = &task->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        const rf_value *want =
            field->internal ? field->fallback : rf_get(task->inputs, field->name);
        if (!want || field->local || field->write_only ||
            rf_satisfies(arena, field, want, rf_get(have, field->name)))
            continue;
        rf_value *pair = rf_list(arena);
        rf_push(arena, pair, rf_string(arena, field->name));
        rf_push(arena, pair, field->update ? rf_string(arena, field->update) : rf_null());
        rf_push(arena, differs, pair);
    }
    return differs;
}

static void take_result(void *context, void *cookie, const rf_result *result) {
    progress *line = context;
    slot *ended = cookie;
    rf_arena *arena = line->arena;
    rf_value *shown = rf_object(arena), *listed = rf_list(arena);
    put(arena, shown, "outcome", OUTCOMES[result->outcome]);
    put(arena, shown, "fault", FAULTS[result->fault]);
    put(arena, shown, "call", result->call);
    put(arena, shown, "code", result->code);
    put(arena, shown, "message", result->message);
    put(arena, shown, "request_id", result->request_id);
    put(arena, shown, "account", result->account);
    rf_set(arena, shown, "found", show_found(arena, &result->found));
    rf_set(arena, shown, "result", rf_json_read(arena, result->result));
    for (size_t i = 0; i < result->listed_count; i++)
        rf_push(arena, listed, show_found(arena, &result->listed[i]));
    rf_set(arena, shown, "listed", ended->task.type == RF_TASK_LIST ? listed : NULL);
    const rf_value *fields = rf_at(shown, "found.fields");
    rf_set(arena, shown, "differs", fields ? differences(arena, &ended->task, fields) : NULL);
    ended->result = shown;
    line->unfinished--;
}

static void await_results(rf_cloud *cloud, progress *line) {
    for (int64_t wake = RF_NEVER; line->unfinished;) {
        int64_t wait = wake == RF_NEVER ? -1 : wake - now();
        struct pollfd watched = {.fd = cloud->fd, .events = POLLIN};
        if (wake == RF_NEVER || wait > 0)
            poll(&watched, 1, (int)wait);
        wake = RF_NEVER;
        cloud->ops->poll(cloud, take_result, line, now(), &wake);
    }
}

static bool run_line(rf_cloud *cloud, const rf_catalog *catalog, int64_t timeout, const char *text,
                     rf_error *err) {
    RF_SCRATCH(arena);
    const rf_value *input = rf_json_parse(&arena, rf_bytes_of(text), err);
    if (!input)
        return false;
    bool many = rf_is(input, RF_LIST);
    size_t count = many ? rf_count(input) : 1;
    slot *slots = RF_NEW(&arena, slot, count);
    for (size_t i = 0; i < count; i++) {
        rf_task *task = &slots[i].task;
        if (!read_task(&arena, catalog, many ? rf_item(input, i) : input, task, err))
            return false;
        task->deadline = task->deadline ? task->deadline : now() + timeout;
        cloud->ops->start(cloud, task, &slots[i]);
    }
    await_results(cloud, &(progress){&arena, count});
    rf_value *results = rf_list(&arena);
    for (size_t i = 0; i < count; i++)
        rf_push(&arena, results, slots[i].result);
    puts(rf_json(&arena, many ? results : slots[0].result));
    return fflush(stdout) == 0 || rf_fail(err, RF_UNAVAILABLE, "cannot write the results");
}

int main(int argc, char **argv) {
    rf_cloud_options options = {.call_timeout = 30 * RF_SECOND};
    rf_error err = {0};
    bool ok = argc < 2 || rf_duration_parse(argv[1], &options.call_timeout) ||
              rf_fail(&err, RF_BAD_INPUT, "usage: cloud_task [CALL_TIMEOUT [KIND]] <tasks");
    rf_kind_source own = {"KIND", rf_bytes_of(argc > 2 ? argv[2] : NULL)};
    rf_catalog *catalog = NULL;
    if (ok)
        catalog = argc > 2 ? rf_catalog_new(&own, 1, rf_rules_named, &err)
                           : rf_catalog_builtin(rf_rules_named);
    rf_cloud *cloud = catalog ? rf_cloud_open(&options, &err) : NULL;
    char *text = NULL;
    size_t capacity = 0;
    for (ok = cloud != NULL; ok && getline(&text, &capacity, stdin) > 0;)
        ok = text[0] == '\n' || run_line(cloud, catalog, options.call_timeout, text, &err);
    if (!ok)
        (void)fprintf(stderr, "cloud_task: %s\n", err.text);
    free(text);
    if (cloud)
        cloud->ops->close(cloud);
    if (catalog)
        rf_catalog_free(catalog);
    return ok ? 0 : 2;
}
