// Checks each set of credentials that is in use, the clock, and a read of each kind.
#include "engine/base/phrases.h"
#include "engine/decide/questions.h"
#include "engine/doctor/checks.h"
#include "engine/doctor/errands.h"
#include "engine/resolve/config.h"

#include <stdlib.h>

#define NOTABLE_SKEW (30 * RF_SECOND)
#define REFUSED_SKEW (5 * RF_MINUTE) // some of AWS's services refuse a signature from then on

// A kind that is in use with one set of credentials.
typedef struct {
    rf_errand read; // has no kind if no resource has an object yet
    const rf_errand *sign_in;
    const char *label; // of the resource that stands for the kind
} sample;

typedef struct rf_clouds {
    rf_errands errands;
    rf_map sign_ins; // of rf_errand, by cloud, ProviderConfig and account
    rf_errand *first_sign_in, **last_sign_in;
    rf_graph *graph; // made when first needed
    rf_map samples;  // of sample, by kind and sign-in
    rf_value *order; // an object with the keys of `samples`, which sorts them
} rf_clouds;

static const char *label_of(const rf_doctor *doctor, const char *key) {
    return rf_resource_label(doctor->arena, doctor->options->runtime.catalog, key);
}

static const char *name_of(rf_arena *arena, const rf_kind *kind, const rf_identity *where) {
    return rf_format(arena, "%s %s %s", kind->cloud, where->config, where->account);
}

static const rf_value *settings_of(rf_doctor *doctor, const char *config) {
    rf_view view = {.state = doctor->state, .catalog = doctor->options->runtime.catalog};
    if (!doctor->clouds->graph && !rf_blank(config)) {
        doctor->clouds->graph = rf_graph_new(view.state, view.catalog);
        rf_graph_flush(doctor->clouds->graph, rf_ignore_each, NULL);
    }
    view.graph = doctor->clouds->graph;
    return rf_config_settings(doctor->arena, &view, config);
}

static const rf_errand *sign_in_for(rf_doctor *doctor, const rf_kind *kind, rf_identity where) {
    rf_clouds *clouds = doctor->clouds;
    const char *name = name_of(doctor->arena, kind, &where);
    rf_errand *errand = rf_map_get(&clouds->sign_ins, name);
    if (errand)
        return errand;
    errand = RF_NEW(doctor->arena, rf_errand, 1);
    errand->task = (rf_task){
        .type = RF_TASK_CONNECT,
        .kind = kind,
        .identity = {.config = where.config, .account = where.account, .region = where.region},
        .config = settings_of(doctor, where.config)};
    rf_map_put(&clouds->sign_ins, name, errand);
    *clouds->last_sign_in = errand;
    clouds->last_sign_in = &errand->next;
    return errand;
}

// Where a worker would look for the resource's object. The manifest's ProviderConfig goes before
// the one that made the object, since a worker moves to it.
static rf_identity place_of(rf_arena *arena, const rf_state *state, const rf_spec *spec,
                            const rf_object_state *object) {
    const char *config = rf_config_key(arena, spec), *field = spec->kind->account_field;
    if (!spec->config && !rf_names_own_config(spec) && !rf_exists(rf_resource_find(state, config)))
        config = "";
    if (object && rf_eq(object->identity.config, config))
        return object->identity;
    const char *account = field ? rf_get_str(spec->for_provider, field) : NULL;
    return (rf_identity){.config = config,
                         .account = account ? account : "",
                         .region = rf_get_str(spec->for_provider, "region")};
}

// An account is named only where the credentials can't choose it, so that they are listed once. A
// read still checks its object's account.
static void take_sample(rf_doctor *doctor, const rf_kind *kind, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_clouds *clouds = doctor->clouds;
    rf_arena *arena = doctor->arena;
    const rf_object_state *object = rf_current(resource);
    rf_spec spec = rf_spec_read(&scratch, kind, resource->manifest);
    rf_identity where = place_of(&scratch, doctor->state, &spec, object);
    bool readable = object && rf_eq(object->identity.config, where.config);
    where.account = kind->account_field ? where.account : "";
    const char *name = rf_format(&scratch, "%s %s", kind->id, name_of(&scratch, kind, &where));
    sample *found = rf_map_get(&clouds->samples, name);
    if (!found) {
        found = RF_NEW(arena, sample, 1);
        where = (rf_identity){.config = rf_strdup(arena, where.config),
                              .account = rf_strdup(arena, where.account),
                              .region = rf_strdup(arena, where.region)};
        found->sign_in = sign_in_for(doctor, kind, where);
        found->label = label_of(doctor, resource->key);
        name = rf_strdup(arena, name);
        rf_map_put(&clouds->samples, name, found);
        rf_set(arena, clouds->order, name, rf_null());
    }
    if (found->read.task.kind || !readable)
        return;
    spec = rf_spec_read(arena, kind, resource->manifest);
    found->label = label_of(doctor, resource->key);
    found->read.task = rf_read_task(arena, &spec, object);
    found->read.task.kind = kind;
    found->read.task.config = found->sign_in->task.config;
}

static void find_samples(rf_doctor *doctor) {
    for (size_t i = 0; i < doctor->state->resource_count; i++) {
        const rf_resource *resource = doctor->state->resources[i];
        const rf_kind *kind = rf_kind_of_key(doctor->options->runtime.catalog, resource->key);
        if (rf_exists(resource) && kind && !kind->local)
            take_sample(doctor, kind, resource);
    }
}

// A task's kind serves only to choose the cloud that it signs in to.
static void try_every_cloud(rf_doctor *doctor) {
    for (size_t i = 0; rf_cloud_name_at(i); i++) {
        rf_kind *kind = RF_NEW(doctor->arena, rf_kind, 1);
        kind->cloud = rf_cloud_name_at(i);
        sign_in_for(doctor, kind, (rf_identity){.config = "", .account = ""});
    }
}

static void report_sign_in(rf_doctor *doctor, const rf_errand *errand, bool optional) {
    const rf_task *task = &errand->task;
    const char *config = task->identity.config;
    const char *which = rf_blank(config) ? task->kind->cloud : label_of(doctor, config);
    if (!errand->fault)
        rf_doctor_say(doctor, RF_CHECK_OK, "%s: %s, in %s", which,
                      rf_blank(errand->principal) ? "signed in" : errand->principal,
                      errand->account);
    else if (optional && errand->fault == RF_FAULT_DENIED && !errand->answered)
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "%s is not in use: %s", which, errand->message);
    else
        rf_doctor_say(doctor, RF_CHECK_FAILED, "%s: %s", which, errand->message);
}

// Until a resource says which cloud is meant, credentials for any one of them are enough.
void rf_doctor_credentials(rf_doctor *doctor) {
    rf_clouds *clouds = doctor->clouds = RF_NEW(doctor->arena, rf_clouds, 1);
    clouds->errands = (rf_errands){.arena = doctor->arena, .options = &doctor->options->runtime};
    clouds->last_sign_in = &clouds->first_sign_in;
    clouds->order = rf_object(doctor->arena);
    find_samples(doctor);
    bool unused = !clouds->first_sign_in, any_works = false;
    if (unused)
        try_every_cloud(doctor);
    rf_errands_run(&clouds->errands, clouds->first_sign_in);
    for (const rf_errand *each = clouds->first_sign_in; each; each = each->next)
        any_works |= !each->fault;
    for (const rf_errand *each = clouds->first_sign_in; each; each = each->next)
        report_sign_in(doctor, each, unused && any_works);
}

void rf_doctor_reads(rf_doctor *doctor) {
    rf_clouds *clouds = doctor->clouds;
    rf_errand *reads = NULL;
    RF_EACH(name, clouds->order) {
        sample *each = rf_map_get(&clouds->samples, name->key);
        if (each->read.task.kind && !each->sign_in->fault) {
            each->read.next = reads;
            reads = &each->read;
        }
    }
    rf_errands_run(&clouds->errands, reads);
    if (!rf_count(clouds->order))
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "no kind of any cloud is in use");
    RF_EACH(name, clouds->order) {
        const sample *each = rf_map_get(&clouds->samples, name->key);
        if (each->sign_in->fault)
            rf_doctor_say(doctor, RF_CHECK_SKIPPED, "%s: its credentials don't work", each->label);
        else if (!each->read.task.kind)
            rf_doctor_say(doctor, RF_CHECK_SKIPPED, "%s has no object yet", each->label);
        else if (each->read.fault)
            rf_doctor_say(doctor, RF_CHECK_FAILED, "%s: %s", each->label, each->read.message);
        else
            rf_doctor_say(doctor, RF_CHECK_OK, "%s", each->label);
    }
}

void rf_doctor_clock(rf_doctor *doctor) {
    const rf_value *skews = doctor->clouds->errands.skews;
    if (!rf_count(skews))
        rf_doctor_say(doctor, RF_CHECK_SKIPPED, "no cloud has told its time");
    RF_EACH(cloud, skews) {
        int64_t skew = (int64_t)rf_num(cloud->value), size = llabs(skew);
        if (size < NOTABLE_SKEW)
            rf_doctor_say(doctor, RF_CHECK_OK, "within %s of %s's",
                          rf_age_text(doctor->arena, size + RF_SECOND), cloud->key);
        else
            rf_doctor_say(doctor, size < REFUSED_SKEW ? RF_CHECK_WARNING : RF_CHECK_FAILED,
                          "%s %s %s's, which upsets %s; set this machine's time with NTP",
                          rf_age_text(doctor->arena, size), skew > 0 ? "ahead of" : "behind",
                          cloud->key,
                          size < REFUSED_SKEW ? "workers' deadlines" : "signatures and deadlines");
    }
}

void rf_doctor_close_clouds(rf_doctor *doctor) {
    rf_map_free(&doctor->clouds->sign_ins);
    rf_map_free(&doctor->clouds->samples);
    if (doctor->clouds->graph)
        rf_graph_free(doctor->clouds->graph);
}
