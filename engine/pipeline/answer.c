// Writes the outcome of a run as an answer, with its secrets sealed.
#include "engine/pipeline/run.h"

#include "engine/pipeline/derived.h"
#include "refold/cloud_limits.h"
#include "refold/status.h"

#include <string.h>

enum { MOST_RESULTS = 32, MOST_CONDITIONS = 64 }; // of one step, and of one answer

typedef struct {
    rf_arena *arena;
    rf_secrets *secrets;
    const rf_outcome_of_run *outcome;
    rf_value *answer;
    rf_error *err;
} writer;

static void set_unless_empty(const writer *w, rf_value *object, const char *key,
                             const rf_value *value) {
    rf_set(w->arena, object, key, rf_is_zero(value) ? NULL : value);
}

static void set_line(const writer *w, rf_value *object, const char *key, const char *text) {
    set_unless_empty(w, object, key, rf_string(w->arena, rf_secrets_redact(w->secrets, text)));
}

static const rf_value *result_of(const writer *w, const char *severity, const char *reason,
                                 const char *message) {
    rf_value *result = rf_object(w->arena);
    rf_set_str(w->arena, result, "severity", severity);
    set_line(w, result, "reason", reason);
    set_line(w, result, "message", message);
    return result;
}

// As in Crossplane, a result of unknown severity is a warning, and those after a fatal one are
// lost.
static rf_value *results_of(const writer *w, const rf_value *given) {
    rf_value *results = rf_list(w->arena);
    RF_EACH(each, given) {
        const char *severity = rf_get_str(each->value, "severity");
        bool fatal = rf_eq(severity, "SEVERITY_FATAL");
        severity = fatal ? "Fatal" : rf_eq(severity, "SEVERITY_NORMAL") ? "Normal" : "Warning";
        if (fatal || rf_count(results) < MOST_RESULTS)
            rf_push(w->arena, results,
                    result_of(w, severity, rf_get_str(each->value, "reason"),
                              rf_get_str(each->value, "message")));
        if (fatal)
            break;
    }
    return results;
}

static const rf_value *names_of(const writer *w, const rf_value *given) {
    rf_value *names = rf_list(w->arena);
    RF_EACH(each, given)
        rf_push(w->arena, names,
                rf_string(w->arena, rf_secrets_redact_name(w->secrets, rf_str(each->value))));
    return names;
}

// Admission couldn't tell that these fields are secrets, and it is too late to seal them.
static void warn_of_exposed_fields(const writer *w, rf_value *results) {
    RF_EACH(path, rf_secrets_exposed_fields(w->secrets, w->outcome->spec, w->outcome->desired))
        if (rf_count(results) < MOST_RESULTS)
            rf_push(w->arena, results,
                    result_of(w, "Warning", "UnsealedField",
                              rf_format(w->arena,
                                        "%s goes into a Secret, but is in the log in clear; if it "
                                        "is secret, give it `format: password` in the XRD, and "
                                        "then a new value",
                                        rf_str(path->value))));
}

// NULL on failure.
static const rf_value *step_of(const writer *w, const rf_value *record) {
    static const char *const changes[] = {"added", "changed", "removed"};
    rf_value *step = rf_edit(w->arena, record), *required = rf_list(w->arena);
    rf_value *results = results_of(w, rf_get(record, "results"));
    for (size_t i = 0; i < RF_COUNT(changes); i++)
        set_unless_empty(w, step, changes[i], names_of(w, rf_get(record, changes[i])));
    RF_EACH(each, rf_get(record, "required")) {
        const char *version = rf_get_str(each->value, "apiVersion"),
                   *kind = rf_get_str(each->value, "kind");
        const rf_value *selector = rf_secrets_seal(w->secrets, each->value, w->err);
        if (!selector)
            return NULL;
        rf_push(w->arena, required, selector);
        const rf_kind *known = rf_kind_of_manifest(w->outcome->catalog, version, kind);
        if (known && known->in_cluster && rf_count(results) < MOST_RESULTS)
            rf_push(w->arena, results,
                    result_of(w, "Warning", "UnknownKind",
                              rf_format(w->arena,
                                        "it requires a %s of %s, and sees only those that refold "
                                        "has applied to the cluster",
                                        kind, version)));
        if (!known && rf_count(results) < MOST_RESULTS)
            rf_push(
                w->arena, results,
                result_of(w, "Warning", "UnknownKind",
                          rf_format(w->arena, "it requires a %s of %s, and refold has no such kind",
                                    kind, version)));
    }
    if (record == rf_item(w->outcome->steps, rf_count(w->outcome->steps) - 1))
        warn_of_exposed_fields(w, results);
    set_unless_empty(w, step, "required", required);
    set_unless_empty(w, step, "results", results);
    return step;
}

static bool add_steps(const writer *w) {
    rf_value *steps = rf_list(w->arena);
    RF_EACH(each, w->outcome->steps) {
        const rf_value *step = step_of(w, each->value);
        if (!step)
            return false;
        rf_push(w->arena, steps, step);
    }
    set_unless_empty(w, w->answer, "steps", steps);
    return true;
}

static const rf_value *condition_of(const writer *w, const char *type, const rf_value *given) {
    const char *status = rf_get_str(given, "status");
    rf_value *condition = rf_object(w->arena);
    rf_set_str(w->arena, condition, "type", type);
    rf_set_str(w->arena, condition, "status",
               rf_eq(status, "STATUS_CONDITION_TRUE")    ? "True"
               : rf_eq(status, "STATUS_CONDITION_FALSE") ? "False"
                                                         : "Unknown");
    set_line(w, condition, "reason", rf_get_str(given, "reason"));
    set_line(w, condition, "message", rf_get_str(given, "message"));
    set_unless_empty(w, condition, "claim",
                     rf_bool(rf_eq(rf_get_str(given, "target"), "TARGET_COMPOSITE_AND_CLAIM")));
    return condition;
}

// As in Crossplane, a condition stays until a function sets it again, and turns Unknown if a fatal
// result may have kept a function from that.
static void add_conditions(const writer *w, bool fatal) {
    const rf_value *unknown =
        rf_json_read(w->arena, "{\"status\": \"Unknown\", \"reason\": \"FatalError\", \"message\": "
                               "\"a fatal result came before this condition was set\"}");
    rf_value *by_type = rf_object(w->arena), *conditions = rf_list(w->arena);
    RF_EACH(each, rf_get(w->outcome->last, "conditions"))
        rf_set(w->arena, by_type, rf_text_of(w->arena, rf_get(each->value, "type")),
               fatal ? rf_merge(w->arena, each->value, unknown) : each->value);
    RF_EACH(each, w->outcome->conditions) {
        const char *type = rf_secrets_redact_name(w->secrets, rf_get_str(each->value, "type"));
        if (rf_is_custom_condition(type) &&
            (rf_get(by_type, type) || rf_count(by_type) < MOST_CONDITIONS))
            rf_set(w->arena, by_type, type, condition_of(w, type, each->value));
    }
    RF_EACH(each, by_type)
        rf_push(w->arena, conditions, each->value);
    set_unless_empty(w, w->answer, "conditions", conditions);
}

static const rf_value *readiness_of(const rf_value *resource) {
    const char *ready = rf_get_str(resource, "ready");
    return rf_eq(ready, "READY_TRUE")    ? rf_bool(true)
           : rf_eq(ready, "READY_FALSE") ? rf_bool(false)
                                         : NULL;
}

static const rf_value *desired_children(const writer *w) {
    const rf_value *children = rf_get(w->outcome->desired, "resources");
    return rf_is(children, RF_OBJECT) ? children : NULL;
}

static const rf_value *connection_of(const writer *w) {
    const rf_value *allowed = w->outcome->allowed_keys;
    rf_value *kept = rf_object(w->arena);
    RF_EACH(each, w->outcome->publishes ? rf_at(w->outcome->desired, "composite.connectionDetails")
                                        : NULL)
        if (each->key && (!rf_count(allowed) || rf_has_str(allowed, each->key)))
            rf_set(w->arena, kept, each->key, each->value);
    return kept;
}

// What is wrong with a desired child that keeps it from being recorded at all, or NULL.
static const char *fault_of_child(const writer *w, const char *name, const rf_value *resource) {
    if (rf_blank(name) || !rf_eq(rf_secrets_redact_name(w->secrets, name), name))
        return "its name is empty, holds a secret or isn't one short line; give it another";
    if (rf_blank(rf_get_str(resource, "apiVersion")) || rf_blank(rf_get_str(resource, "kind")))
        return "it has no apiVersion or no kind; correct the function or its input";
    if (!rf_is_secret(resource))
        return NULL;
    const char *key = rf_malformed_data(w->arena, rf_get(resource, "data"), true);
    if (key)
        return rf_format(w->arena, "data[%s] isn't base64; put plain text under stringData", key);
    key = rf_malformed_data(w->arena, rf_get(resource, "stringData"), false);
    return key ? rf_format(w->arena, "stringData[%s] isn't a string; quote it", key) : NULL;
}

static const char *fault_of_desired(const writer *w) {
    RF_EACH(each, desired_children(w)) {
        const char *fault = fault_of_child(w, each->key, rf_get(each->value, "resource"));
        if (fault)
            return rf_format(w->arena, "resource %s: %s", each->key, fault);
    }
    const char *key = rf_malformed_data(w->arena, connection_of(w), true);
    return key ? rf_format(w->arena, "the connection detail %s isn't base64; correct the function",
                           key)
               : NULL;
}

// A function may copy an observed resource. What is not a manifest's to say would then only make
// the answer change.
static const rf_value *as_manifest(rf_arena *arena, const rf_value *resource) {
    static const char *const paths[] = {"status",
                                        "metadata.uid",
                                        "metadata.generation",
                                        "metadata.creationTimestamp",
                                        "metadata.deletionTimestamp",
                                        "metadata.ownerReferences"};
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        resource = rf_at(resource, paths[i]) ? rf_with(arena, resource, paths[i], NULL) : resource;
    return resource;
}

static bool add_children(const writer *w) {
    rf_value *children = rf_object(w->arena);
    RF_EACH(each, desired_children(w)) {
        const rf_value *resource = rf_secrets_seal_resource(
            w->secrets, w->outcome->catalog, as_manifest(w->arena, rf_get(each->value, "resource")),
            w->err);
        if (!resource)
            return rf_wrap(w->err, "resource %s", each->key);
        rf_value *child = rf_object(w->arena);
        rf_set(w->arena, child, "resource", resource);
        rf_set(w->arena, child, "ready", readiness_of(each->value));
        rf_set(w->arena, children, each->key, child);
    }
    set_unless_empty(w, w->answer, "resources", children);
    return true;
}

static bool add_composite(const writer *w) {
    const rf_value *composite = rf_get(w->outcome->desired, "composite");
    const rf_value *given = rf_at(composite, "resource.status");
    rf_value *own = rf_edit(w->arena, rf_is(given, RF_OBJECT) ? given : NULL);
    rf_set(w->arena, own, "conditions", NULL);
    rf_set(w->arena, own, "claimConditionTypes", NULL);
    const rf_value *status = rf_secrets_seal(w->secrets, own, w->err);
    const rf_value *connection =
        status ? rf_secrets_seal_data(w->secrets, connection_of(w), true, w->err) : NULL;
    set_unless_empty(w, w->answer, "status", status);
    set_unless_empty(w, w->answer, "connection", connection);
    rf_set(w->arena, w->answer, "ready", readiness_of(composite));
    return connection != NULL;
}

static bool write_answer(writer *w, const char *fatal) {
    w->answer = rf_object(w->arena);
    set_unless_empty(w, w->answer, "ttl", rf_number(w->arena, (double)w->outcome->ttl));
    add_conditions(w, fatal != NULL);
    if (!fatal)
        return add_steps(w) && add_children(w) && add_composite(w);
    set_line(w, w->answer, "fatal", fatal);
    rf_set(w->arena, w->answer, "connection", rf_get(w->outcome->last, "connection"));
    return add_steps(w);
}

static bool fits_a_record(const rf_value *answer) {
    RF_SCRATCH(scratch);
    return strlen(rf_json(&scratch, answer)) <= RF_LARGEST_READING;
}

static const rf_value *sealed_answer(rf_secrets *secrets, const rf_outcome_of_run *outcome,
                                     rf_error *err) {
    writer w = {secrets->arena, secrets, outcome, .err = err};
    rf_secrets_prepare(secrets);
    const char *fatal = outcome->fatal ? outcome->fatal : fault_of_desired(&w);
    if (!write_answer(&w, fatal))
        return NULL;
    if (fits_a_record(w.answer))
        return w.answer;
    if (!fatal &&
        !write_answer(&w, rf_format(w.arena,
                                    "its functions ask for more than %d kB, which is the most that "
                                    "can be recorded; move some resources to a nested composite",
                                    RF_LARGEST_READING / 1000)))
        return NULL;
    if (!fits_a_record(w.answer))
        rf_set(w.arena, w.answer, "steps", NULL);
    return w.answer;
}

const rf_value *rf_answer_of(rf_secrets *secrets, const rf_outcome_of_run *outcome, rf_error *err) {
    rf_secrets_recall(secrets, outcome->last);
    bool has_secrets = secrets->known.size || secrets->suspects.size;
    RF_EACH(each,
            has_secrets && !secrets->needed.size ? rf_get(outcome->desired, "resources") : NULL) {
        rf_secrets_note_needed(secrets, outcome->catalog, rf_get(each->value, "resource"));
        rf_buf_format(&secrets->needed, "%s\n", each->key ? each->key : "");
    }
    const rf_value *answer = sealed_answer(secrets, outcome, err);
    return answer && rf_learn_pieces(secrets, answer) ? sealed_answer(secrets, outcome, err)
                                                      : answer;
}
