// What happens in the cloud without refold, and what the cloud holds.
#include "test/traces/runner/runner.h"

static sim_object *live_object(const char *id) {
    SIM_EACH_OBJECT(object)
    if (sim_is_live(object) && rf_eq(object->id, id))
        return object;
    return NULL;
}

static bool create(const char *kind_name, const rf_value *fields, rf_error *err) {
    for (sim_kind kind = 0; kind < SIM_KINDS; kind++)
        if (rf_eq(sim.setup.kinds[kind]->name, kind_name))
            return sim_make(kind, fields ? fields : rf_object(sim.arena), (rf_owner_tags){0});
    return rf_fail(err, RF_BAD_INPUT, "there is no such kind");
}

bool change_cloud(runner *r, const command *c, rf_error *err) {
    (void)r;
    const char *verb = c->words[1];
    sim.now++;
    if (rf_eq(verb, "create"))
        return create(c->words[2], c->fields, err);
    sim_object *object = live_object(c->words[2]);
    int64_t takes = 0;
    if (!object)
        return rf_fail(err, RF_BAD_INPUT, "no object has that id");
    if (c->words[3] && !rf_duration_parse(c->words[3], &takes))
        return rf_fail(err, RF_BAD_INPUT, "'%s' is not a duration", c->words[3]);
    const sim_version *now = object->version;
    if (rf_eq(verb, "delete"))
        sim_destroy(object, takes);
    else if (rf_eq(verb, "pending"))
        object->ready = sim.now + takes;
    else if (rf_eq(verb, "set"))
        sim_change(object, rf_merge(sim.arena, now->values, c->fields), now->owner_tags);
    else if (rf_eq(verb, "untag"))
        sim_change(object, now->values, (rf_owner_tags){0});
    else
        return rf_fail(err, RF_BAD_INPUT, "there is no such change; see test/traces/README.md");
    return true;
}

static const char *tagged_for(const runner *r, const char *uid) {
    for (size_t i = 0; i < sim.state->resource_count; i++) {
        const rf_resource *resource = sim.state->resources[i];
        if (rf_eq(uid, rf_uid_text(sim.arena, 0, resource->uid)))
            return rf_format(sim.arena, ", tagged for %s", label_of(r, resource->key));
    }
    return rf_blank(uid) ? "" : ", tagged for a resource that has gone";
}

static void print_oldest_first(runner *r, const sim_object *object) {
    if (!object)
        return;
    print_oldest_first(r, object->older);
    if (sim_is_live(object))
        print_line(r, NULL, "the cloud has %s %s%s", object->id,
                   rf_json(sim.arena, object->version->values),
                   tagged_for(r, object->version->owner_tags.uid));
}

bool print_cloud(runner *r, const command *c, rf_error *err) {
    (void)c, (void)err;
    size_t before = r->output.size;
    print_oldest_first(r, sim.objects);
    if (r->output.size == before)
        print_line(r, NULL, "the cloud is empty");
    return true;
}
