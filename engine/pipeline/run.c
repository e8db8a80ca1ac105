// Runs the steps in order, and calls each until its requirements stop changing.
#include "engine/pipeline/run.h"

#include "engine/builtin/builtin.h"
#include "engine/pipeline/derived.h"

#include <stdlib.h>

enum {
    MOST_CALLS = 6,           // of one step, as in Crossplane
    MOST_REQUIREMENTS = 1000, // of one response
};

static const char capabilities[] =
    "[\"CAPABILITY_CAPABILITIES\", \"CAPABILITY_REQUIRED_RESOURCES\", \"CAPABILITY_CREDENTIALS\", "
    "\"CAPABILITY_CONDITIONS\", \"CAPABILITY_REQUIRED_SCHEMAS\"]";

// The step under way.
typedef struct {
    const rf_value *spec; // in the Composition; NULL between steps
    rf_value *record;     // in rf_outcome_of_run.steps
    rf_value *request;
    const rf_value *declared;     // the members of a request that meet the step's own requirements
    const rf_value *requirements; // of the previous response
    rf_value *asked;              // the selectors of all its responses, by their JSON
    int calls;
} step_run;

struct rf_run {
    rf_arena arena;
    rf_run_inputs inputs;
    const rf_value *remote;
    rf_secrets secrets;
    rf_resource_source source; // only during an advance
    rf_value *selections;      // by their selector's JSON, so that a run sees each in one state
    const rf_value *observed;  // opened
    const rf_value *context;
    step_run step;
    rf_outcome_of_run outcome;
    rf_answers answers;
    rf_run *rerun; // the probe or the repeat that is under way (derived.h), or NULL
};

rf_run *rf_run_new(const rf_parent *parent, const rf_value *last, rf_keys *keys,
                   const rf_value *remote) {
    RF_SCRATCH(scratch);
    rf_run *run = rf_heap_alloc(sizeof *run);
    rf_arena *arena = &run->arena;
    rf_run_inputs inputs = rf_run_inputs_of(&scratch, parent);
    run->inputs = (rf_run_inputs){rf_copy(arena, inputs.observed), rf_copy(arena, inputs.steps),
                                  inputs.namespace ? rf_strdup(arena, inputs.namespace) : NULL,
                                  rf_strdup(arena, inputs.definition)};
    run->remote = rf_copy(arena, remote);
    run->secrets = (rf_secrets){arena, .keys = keys};
    run->selections = rf_object(arena);
    run->outcome = (rf_outcome_of_run){
        parent->catalog,
        rf_copy(arena, last),
        rf_is_legacy(parent->kind),
        rf_copy(arena, rf_get(parent->kind->definition->spec, "connectionSecretKeys")),
        rf_at(run->inputs.observed, "composite.resource.spec"),
        .steps = rf_list(arena),
        .conditions = rf_list(arena)};
    return run;
}

void rf_run_free(rf_run *run) {
    if (!run)
        return;
    rf_run_free(run->rerun);
    rf_arena_free(&run->arena);
    free(run);
}

// A run of the same inputs, which it borrows.
static rf_run *rerun_of(const rf_run *first, bool probes) {
    rf_run *run = rf_heap_alloc(sizeof *run);
    rf_arena *arena = &run->arena;
    const rf_outcome_of_run *outcome = &first->outcome;
    run->inputs = first->inputs;
    run->remote = first->remote;
    run->secrets = (rf_secrets){arena, first->secrets.keys,
                                .probing = probes ? rf_buf_text(&first->secrets.public) : NULL};
    run->selections = rf_object(arena);
    run->outcome = (rf_outcome_of_run){outcome->catalog,
                                       outcome->last,
                                       outcome->publishes,
                                       outcome->allowed_keys,
                                       outcome->spec,
                                       .steps = rf_list(arena),
                                       .conditions = rf_list(arena)};
    return run;
}

static const rf_value *select_once(void *context, rf_arena *scratch, const rf_value *selector) {
    rf_run *run = context;
    const char *key = rf_json(&run->arena, selector);
    if (!rf_get(run->selections, key))
        rf_set(&run->arena, run->selections, key,
               rf_copy(&run->arena, run->source.select(run->source.context, scratch, selector)));
    return rf_get(run->selections, key);
}

static void set_fatal(rf_run *run, const char *cause) {
    if (!run->outcome.fatal)
        run->outcome.fatal =
            rf_format(&run->arena, "step %s: %s", rf_get_str(run->step.spec, "step"), cause);
}

// Protobuf's JSON form leaves out an empty map.
static void set_map(rf_arena *arena, rf_value *object, const char *key, const rf_value *map) {
    rf_set(arena, object, key, rf_count(map) ? map : NULL);
}

// A request's Resource. NULL on failure.
static const rf_value *opened(rf_run *run, const rf_value *object, const rf_value *connection,
                              rf_error *err) {
    rf_value *resource = rf_object(&run->arena);
    object = rf_secrets_open(&run->secrets, object, err);
    connection = object ? rf_secrets_open_data(&run->secrets, connection, false, err) : NULL;
    rf_set(&run->arena, resource, "resource", object);
    set_map(&run->arena, resource, "connectionDetails", connection);
    return connection ? resource : NULL;
}

static bool open_observed(rf_run *run, rf_error *err) {
    rf_value *observed = rf_object(&run->arena), *children = rf_object(&run->arena);
    const rf_value *composite = opened(run, rf_at(run->inputs.observed, "composite.resource"),
                                       rf_get(run->outcome.last, "connection"), err);
    if (!composite)
        return false;
    RF_EACH(each, rf_get(run->inputs.observed, "resources")) {
        const rf_value *child = opened(run, rf_get(each->value, "resource"),
                                       rf_get(each->value, "connectionDetails"), err);
        if (!child)
            return rf_wrap(err, "resource %s", each->key);
        rf_set(&run->arena, children, each->key, child);
    }
    rf_set(&run->arena, observed, "composite", composite);
    set_map(&run->arena, observed, "resources", children);
    rf_secrets_note_public(&run->secrets, run->inputs.steps);
    run->observed = observed;
    return true;
}

// A request's Resources for one selector. NULL on failure.
static const rf_value *fetch(rf_run *run, const rf_value *selector, rf_error *err) {
    rf_arena *arena = &run->arena;
    const char *own = run->inputs.namespace, *namespace = rf_get_str(selector, "namespace");
    if (own && rf_is_secret(selector) && !rf_eq(namespace, own))
        set_fatal(run, rf_format(arena,
                                 "it requires a Secret in %s, but a composite in %s can use only "
                                 "that namespace's Secrets; put the Secret there",
                                 namespace, own));
    rf_value *items = rf_list(arena), *resources = rf_object(arena);
    RF_EACH(each, rf_select_required(arena, &run->inputs, (rf_resource_source){select_once, run},
                                     selector)) {
        const rf_value *item = opened(run, each->value, NULL, err);
        if (!item)
            return NULL;
        rf_push(arena, items, item);
    }
    set_map(arena, resources, "items", items);
    return resources;
}

// The members of a request that meet these requirements and the step's own. NULL on failure.
static const rf_value *meet(rf_run *run, const rf_value *requirements, rf_error *err) {
    static const char *const names[][2] = {{"resources", "requiredResources"},
                                           {"extraResources", "extraResources"},
                                           {"schemas", "requiredSchemas"}};
    rf_arena *arena = &run->arena;
    step_run *step = &run->step;
    rf_value *members = rf_object(arena);
    for (size_t i = 0; i < RF_COUNT(names); i++) {
        const rf_value *selectors = rf_get(requirements, names[i][0]);
        rf_value *met = rf_edit(arena, rf_get(step->declared, names[i][1]));
        if (rf_count(selectors) > MOST_REQUIREMENTS)
            set_fatal(run,
                      rf_format(arena, "it has more than %d requirements; select by label instead",
                                MOST_REQUIREMENTS));
        RF_EACH(each, rf_is(selectors, RF_OBJECT) && !run->outcome.fatal ? selectors : NULL) {
            const rf_value *selector = rf_plain_selector(arena, &run->inputs, each->value);
            bool is_schema = rf_eq(names[i][0], "schemas");
            const rf_value *found = is_schema
                                        ? rf_required_schema(arena, run->outcome.catalog, selector)
                                        : fetch(run, selector, err);
            if (!found)
                return NULL;
            rf_set(arena, met, each->key, found);
            if (!is_schema)
                rf_set(arena, step->asked, rf_json(arena, selector), selector);
        }
        set_map(arena, members, names[i][1], met);
    }
    return members;
}

// NULL on failure.
static const rf_value *credentials_of(rf_run *run, rf_error *err) {
    rf_arena *arena = &run->arena;
    rf_value *credentials = rf_object(arena);
    RF_EACH(each, rf_credential_selectors(arena, run->step.spec)) {
        const rf_value *secret = rf_item(select_once(run, arena, each->value), 0);
        rf_set(arena, run->step.asked, rf_json(arena, each->value), each->value);
        if (!secret)
            set_fatal(
                run,
                rf_format(
                    arena,
                    "credentials %s: Secret/%s/%s doesn't exist; apply it, or correct the name",
                    each->key, rf_get_str(each->value, "namespace"),
                    rf_get_str(each->value, "matchName")));
        const rf_value *data = rf_secrets_open_login(&run->secrets, rf_get(secret, "data"), err);
        if (!data)
            return NULL;
        rf_set(arena, credentials, each->key, rf_with(arena, NULL, "credentialData.data", data));
    }
    return credentials;
}

static bool begin_step(rf_run *run, const rf_value *spec, rf_error *err) {
    rf_arena *arena = &run->arena;
    step_run *step = &run->step;
    *step = (step_run){spec, rf_object(arena), .asked = rf_object(arena)};
    rf_set(arena, step->record, "step", rf_get(spec, "step"));
    rf_set(arena, step->record, "function", rf_at(spec, "functionRef.name"));
    rf_set(arena, step->record, "required", step->asked);
    rf_push(arena, run->outcome.steps, step->record);
    const rf_value *credentials = credentials_of(run, err);
    step->declared = credentials ? meet(run, rf_declared_requirements(arena, spec), err) : NULL;
    if (!step->declared)
        return rf_wrap(err, "step %s", rf_get_str(spec, "step"));
    rf_value *request = step->request = rf_edit(arena, step->declared);
    rf_set(arena, request, "observed", run->observed);
    rf_set(arena, request, "desired", rf_merge(arena, run->outcome.desired, NULL));
    rf_set(arena, request, "context", rf_merge(arena, run->context, NULL));
    rf_set(arena, request, "input", rf_get(spec, "input"));
    set_map(arena, request, "credentials", credentials);
    return true;
}

static void add_meta(rf_run *run) {
    RF_SCRATCH(scratch);
    rf_arena *arena = &run->arena;
    rf_value *meta = rf_object(arena);
    rf_set(arena, run->step.request, "meta", NULL);
    rf_set_str(arena, meta, "tag",
               rf_sha256_hex(arena, rf_bytes_of(rf_json(&scratch, run->step.request))));
    rf_set(arena, meta, "capabilities", rf_json_read(arena, capabilities));
    rf_set(arena, run->step.request, "meta", meta);
}

static const rf_value *object_at(const rf_value *root, const char *path) {
    const rf_value *value = rf_at(root, path);
    return rf_is(value, RF_OBJECT) ? value : NULL;
}

static void record_changes(rf_run *run, const rf_value *before, const rf_value *after) {
    rf_arena *arena = &run->arena;
    rf_value *added = rf_list(arena), *changed = rf_list(arena), *removed = rf_list(arena);
    RF_EACH(each, after) {
        const rf_value *old = rf_get(before, each->key);
        if (!old || !rf_equal(rf_get(old, "resource"), rf_get(each->value, "resource")))
            rf_push(arena, old ? changed : added, rf_string(arena, each->key));
    }
    RF_EACH(each, before)
        if (!rf_get(after, each->key))
            rf_push(arena, removed, rf_string(arena, each->key));
    set_map(arena, run->step.record, "added", added);
    set_map(arena, run->step.record, "changed", changed);
    set_map(arena, run->step.record, "removed", removed);
}

static const rf_value *fatal_result(const rf_value *response) {
    RF_EACH(each, rf_get(response, "results"))
        if (rf_eq(rf_get_str(each->value, "severity"), "SEVERITY_FATAL"))
            return each->value;
    return NULL;
}

static void end_step(rf_run *run, const rf_value *response) {
    rf_outcome_of_run *outcome = &run->outcome;
    const rf_value *fatal = fatal_result(response),
                   *resources = object_at(response, "desired.resources");
    const char *life = rf_str(rf_at(response, "meta.ttl")), *message = rf_get_str(fatal, "message");
    int64_t ttl = 0;
    if (life && rf_duration_parse(life, &ttl) && ttl > 0 && (!outcome->ttl || ttl < outcome->ttl))
        outcome->ttl = ttl;
    RF_EACH(each, rf_get(response, "conditions"))
        rf_push(&run->arena, outcome->conditions, each->value);
    rf_set(&run->arena, run->step.record, "results", rf_get(response, "results"));
    if (fatal)
        set_fatal(run, rf_blank(message) ? "its function failed, and gave no reason" : message);
    else if (rf_count(resources) > RF_MOST_RESOURCES)
        set_fatal(run, rf_format(&run->arena, "it asks for more than %d resources; make fewer",
                                 RF_MOST_RESOURCES));
    else
        record_changes(run, object_at(outcome->desired, "resources"), resources);
    outcome->desired = object_at(response, "desired");
    // A later step may quote these in an error, or drop them and keep a copy.
    rf_secrets_learn_data(&run->secrets, rf_at(outcome->desired, "composite.connectionDetails"));
    RF_EACH(each, resources)
        rf_secrets_learn_resource(&run->secrets, outcome->catalog, rf_get(each->value, "resource"));
    run->context = object_at(response, "context");
    run->step.spec = NULL;
}

// Ends the step, or prepares its next call.
static bool take_response(rf_run *run, const rf_value *response, rf_error *err) {
    static const char *const members[] = {"requiredResources", "extraResources", "requiredSchemas"};
    step_run *step = &run->step;
    const rf_value *requirements = rf_get(response, "requirements");
    bool done = fatal_result(response) || rf_equal(requirements, step->requirements);
    const rf_value *met = done ? NULL : meet(run, requirements, err);
    if (!done && !met)
        return rf_wrap(err, "step %s", rf_get_str(step->spec, "step"));
    if (done || (!step->calls && rf_equal(met, step->declared))) {
        end_step(run, response);
        return true;
    }
    if (++step->calls == MOST_CALLS)
        set_fatal(
            run,
            rf_format(
                &run->arena,
                "its requirements still changed after %d calls; correct the function or its input",
                MOST_CALLS));
    step->requirements = requirements;
    step->request = rf_edit(&run->arena, step->request); // a built-in's response may borrow from it
    for (size_t i = 0; i < RF_COUNT(members); i++)
        rf_set(&run->arena, step->request, members[i], rf_get(met, members[i]));
    rf_set(&run->arena, step->request, "context", object_at(response, "context"));
    return true;
}

static bool advance_steps(rf_run *run, const rf_value *response, rf_resource_source source,
                          rf_run_progress *out, rf_error *err) {
    *out = (rf_run_progress){0};
    run->source = source;
    if (!run->observed && !open_observed(run, err))
        return false;
    if (response && run->step.spec && !take_response(run, rf_copy(&run->arena, response), err))
        return false;
    while (!run->outcome.fatal) {
        if (!run->step.spec) {
            const rf_value *next = rf_item(run->inputs.steps, rf_count(run->outcome.steps));
            if (!next)
                break;
            if (!begin_step(run, next, err))
                return false;
            continue;
        }
        const char *function = rf_get_str(run->step.record, "function");
        const rf_builtin *builtin =
            rf_has_str(run->remote, function) ? NULL : rf_builtin_for(run->step.spec);
        if (!builtin) {
            add_meta(run);
            *out = (rf_run_progress){rf_get_str(run->step.spec, "step"), function,
                                     .request = run->step.request};
            return true;
        }
        if (!take_response(run, builtin->run(&run->arena, run->step.request), err))
            return false;
    }
    out->answer = rf_answer_of(&run->secrets, &run->outcome, err);
    return out->answer != NULL;
}

// Takes the answer of the first run, the probe or the repeat, and begins the next of those if it
// could still show something. A failed probe is always repeated, in case its function is down.
static bool take_answer(rf_run *run, const rf_value *answer, rf_error *err) {
    rf_answers *got = &run->answers;
    got->last = run->outcome.last;
    *(!got->answer  ? &got->answer
      : !got->probe ? &got->probe
                    : &got->repeat) = run->rerun ? rf_copy(&run->arena, answer) : answer;
    rf_run_free(run->rerun);
    run->rerun = NULL;
    const char *fatal = rf_get_str(got->probe, "fatal");
    bool probe_failed = fatal && !rf_eq(fatal, rf_get_str(got->answer, "fatal"));
    if (got->repeat) {
        rf_learn_derived(&run->secrets, got);
        got->answer = rf_answer_of(&run->secrets, &run->outcome, err);
    } else if (probe_failed || (run->secrets.opened && rf_may_have_derived(&run->secrets, got))) {
        run->rerun = rerun_of(run, !got->probe);
    }
    if (got->answer && !run->rerun && rf_learn_uncleared(&run->secrets, got))
        got->answer = rf_answer_of(&run->secrets, &run->outcome, err);
    return got->answer != NULL;
}

bool rf_run_advance(rf_run *run, const rf_value *response, rf_resource_source source,
                    rf_run_progress *out, rf_error *err) {
    rf_resource_source seen = {select_once, run};
    run->source = source;
    for (; !run->answers.answer || run->rerun; response = NULL) {
        if (!(run->rerun ? advance_steps(run->rerun, response, seen, out, err)
                         : advance_steps(run, response, source, out, err)))
            return false;
        if (out->request)
            return true;
        if (!take_answer(run, out->answer, err))
            return false;
    }
    const rf_value *answer = run->answers.answer;
    *out = (rf_run_progress){.answer = answer,
                             .inputs = rf_hash_inputs(&run->arena, &run->inputs, seen, answer)};
    return true;
}

bool rf_run_is_probing(const rf_run *run) {
    return run->rerun && run->rerun->secrets.probing;
}

const char *rf_run_redact(rf_arena *arena, const rf_run *run, const char *text) {
    rf_secrets secrets = run->secrets;
    secrets.arena = arena;
    secrets.suspects = (rf_buf){.arena = arena};
    if (run->secrets.suspects.size)
        rf_buf_add(&secrets.suspects, run->secrets.suspects.data, run->secrets.suspects.size);
    rf_secrets_prepare(&secrets);
    if (secrets.forms.size) {
        rf_learn_key_like(&secrets, text);
        rf_secrets_prepare(&secrets);
    }
    return rf_secrets_redact(&secrets, text);
}
