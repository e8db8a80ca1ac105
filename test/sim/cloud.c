// The model cloud's objects. Writes act on the present; a read may show a moment in the past.
#include "test/sim/sim.h"

#include "refold/meaning.h"

static sim_kind kind_of(const rf_task *task) {
    return sim_kind_of(task->kind);
}

static bool is_cloud_named(sim_kind kind) {
    return sim.setup.kinds[kind]->naming == RF_NAMED_BY_CLOUD;
}

static const char *key_of(sim_kind kind, const rf_value *values) {
    rf_buf key = {.arena = sim.arena};
    RF_EACH(name, sim.setup.kinds[kind]->key) {
        rf_buf_str(&key, key.size ? ":" : "");
        rf_buf_str(&key, rf_get_str(values, rf_str(name->value)));
    }
    return rf_buf_text(&key);
}

static const char *value_of(const sim_object *object, const char *field) {
    return rf_get_str(object->version->values, field);
}

bool sim_is_live(const sim_object *object) {
    return sim.now < object->gone;
}

sim_object *sim_object_named(sim_kind kind, const char *id) {
    SIM_EACH_OBJECT(object)
    if (object->kind == kind && sim_is_live(object) && rf_eq(object->id, id))
        return object;
    return NULL;
}

// The live object, if any, that would conflict with a new object with these values.
sim_object *sim_obstacle(sim_kind kind, const rf_value *values) {
    const rf_field *spot = rf_field_named(&sim.setup.kinds[kind]->for_provider, "spot");
    const char *key = key_of(kind, values);
    SIM_EACH_OBJECT(object) {
        if (!*key || object->kind != kind || !sim_is_live(object))
            continue;
        if (rf_eq(object->key, key) ||
            (kind == ZONE && rf_eq(value_of(object, "parent"), rf_get_str(values, "parent")) &&
             rf_clashes(sim.arena, spot, rf_get(values, "spot"),
                        rf_get(object->version->values, "spot"))))
            return object;
    }
    return NULL;
}

sim_object *sim_parent_of(const sim_object *object) {
    return sim_object_named(sim_parent_kind(object->kind), value_of(object, "parent"));
}

static bool refers_to(const sim_object *user, const sim_version *version,
                      const sim_object *object) {
    return (user->kind != GUARD && sim_parent_kind(user->kind) == object->kind &&
            rf_eq(rf_get_str(version->values, "parent"), object->id)) ||
           (user->kind == HOST && rf_eq(rf_get_str(version->values, "peer"), object->id));
}

bool sim_pins(const sim_object *user, const sim_object *object) {
    return sim_is_live(user) && refers_to(user, user->version, object);
}

sim_object *sim_user_of(const sim_object *object) {
    SIM_EACH_OBJECT(user)
    if (sim_pins(user, object))
        return user;
    return NULL;
}

sim_object *sim_foreign_user_of(const sim_object *object) {
    SIM_EACH_OBJECT(user)
    if (!user->owner && sim_pins(user, object) && sim.setup.kinds[object->kind]->stakes.has_users)
        return user;
    return NULL;
}

void sim_change(sim_object *object, const rf_value *values, rf_owner_tags owner_tags) {
    rf_value *shown = rf_edit(sim.arena, values);
    rf_set(sim.arena, shown, "content", NULL);
    rf_set(sim.arena, shown, RF_NAME_INPUT, NULL);
    rf_set_str(sim.arena, shown, "id", object->id);
    sim_version version = {object->version, sim.now, values, rf_json(sim.arena, shown), owner_tags};
    object->version = rf_memdup(sim.arena, &version, sizeof version);
}

static int64_t time_to_change(sim_kind kind) {
    bool slow = is_cloud_named(kind) && sim_chance(sim.faults.slow_object);
    return slow ? sim_between(1, SIM_WINDOW * 2 >> sim_pick(4)) : 0;
}

sim_object *sim_make(sim_kind kind, const rf_value *values, rf_owner_tags owner_tags) {
    const rf_kind *about = sim.setup.kinds[kind];
    const char *serial = rf_format(sim.arena, "%s#%d.", about->name, ++sim.object_count);
    sim_object *object = RF_NEW(sim.arena, sim_object, 1);
    *object = (sim_object){.older = sim.objects,
                           .kind = kind,
                           .key = key_of(kind, values),
                           .birth = kind == STORE ? serial : NULL,
                           .token = owner_tags.token,
                           .born = sim.now,
                           .ready = sim.now + time_to_change(kind),
                           .doomed = RF_NEVER,
                           .gone = RF_NEVER};
    object->id = is_cloud_named(kind) ? serial : object->key;
    sim_change(object, values, about->tagging == RF_TAGS_NEVER ? (rf_owner_tags){0} : owner_tags);
    return sim.objects = object;
}

void sim_destroy(sim_object *object, int64_t takes) {
    object->doomed = sim.now;
    object->gone = sim.now + takes;
    SIM_EACH_OBJECT(user) {
        if (user->kind == ACL && rf_eq(value_of(user, "peer"), object->id))
            sim_change(user, rf_with(sim.arena, user->version->values, "peer", NULL),
                       user->version->owner_tags);
        if (user->kind == GUARD && sim_is_live(user) &&
            rf_eq(value_of(user, "parent"), object->id) && object->kind == STORE)
            user->doomed = user->gone = sim.now;
    }
}

// The object's version at that time, or NULL if it didn't exist.
static const sim_version *state_at(const sim_object *object, int64_t time) {
    const sim_version *version = time < object->gone ? object->version : NULL;
    while (version && version->since > time)
        version = version->older;
    return version;
}

static const sim_version *version_at(const sim_object *object, const rf_task *task, int64_t time) {
    return object->kind == kind_of(task) ? state_at(object, time) : NULL;
}

static rf_found found_at(const sim_object *object, const sim_version *version, int64_t time) {
    bool pending = time < object->ready || time >= object->doomed;
    return (rf_found){.id = object->id,
                      .observation = {pending ? RF_PENDING : RF_READY, version->shown,
                                      object->birth, version->owner_tags}};
}

static sim_object *target_at(const rf_task *task, int64_t time) {
    bool by_id = is_cloud_named(kind_of(task)) && !rf_blank(task->identity.id);
    const char *name = task->identity.id;
    if (!by_id)
        name = key_of(kind_of(task), rf_json_read(sim.arena, task->identity.locator));
    SIM_EACH_OBJECT(object)
    if (*name && version_at(object, task, time) && rf_eq(by_id ? object->id : object->key, name))
        return object;
    return NULL;
}

static bool is_sibling(const sim_object *object, const rf_task *task) {
    return rf_eq(value_of(object, "parent"), rf_get_str(task->inputs, "parent"));
}

// The oldest object that the task's create may have made.
static const sim_object *made_at(const rf_task *task, int64_t time) {
    const sim_object *made = NULL;
    SIM_EACH_OBJECT(object) {
        const sim_version *version = version_at(object, task, time);
        if (version &&
            (task->kind->repeat == RF_REPEAT_BY_LIST
                 ? is_sibling(object, task) && !rf_has_str(task->observed, object->id)
                 : task->kind->listable && rf_eq(version->owner_tags.token, task->token)))
            made = object;
    }
    return made ? made : target_at(task, time);
}

static rf_result list_siblings(const rf_task *task, int64_t time) {
    rf_value *ids = rf_list(sim.arena);
    SIM_EACH_OBJECT(object)
    if (version_at(object, task, time) && is_sibling(object, task))
        rf_push(sim.arena, ids, rf_string(sim.arena, object->id));
    return (rf_result){.found.observation.fields = rf_json(sim.arena, ids)};
}

static rf_result list_tagged(const rf_task *task, int64_t time) {
    rf_found *listed = RF_NEW(sim.arena, rf_found, (size_t)sim.object_count);
    size_t count = 0;
    SIM_EACH_OBJECT(object) {
        const sim_version *version = version_at(object, task, time);
        if (!version || !rf_eq(version->owner_tags.log, task->owner_tags.log))
            continue;
        listed[count] = found_at(object, version, time);
        listed[count++].locator = version->shown;
    }
    return (rf_result){.listed = listed, .listed_count = count};
}

static rf_result list_users(const rf_task *task, int64_t time) {
    const sim_object *object = target_at(task, time);
    rf_value *users = rf_list(sim.arena);
    SIM_EACH_OBJECT(user) {
        const sim_version *version = object ? state_at(user, time) : NULL;
        if (!version || !refers_to(user, version, object))
            continue;
        rf_value *one = rf_object(sim.arena);
        rf_set_str(sim.arena, one, "what", user->id);
        rf_set_str(sim.arena, one, "id", user->id);
        rf_push(sim.arena, users, one);
    }
    return (rf_result){.result = rf_json(sim.arena, users)};
}

rf_result sim_read(const rf_task *task, int64_t as_of) {
    if (task->type == RF_TASK_CONNECT)
        return (rf_result){.account = "1"};
    if (task->type == RF_TASK_LIST) // nothing here has Crossplane's tags
        return task->tags ? (rf_result){0} : list_tagged(task, as_of);
    if (task->type == RF_TASK_USERS)
        return list_users(task, as_of);
    bool finds = task->type == RF_TASK_FIND;
    if (!finds && task->kind->repeat == RF_REPEAT_BY_LIST && rf_blank(task->identity.id))
        return list_siblings(task, as_of);
    const sim_object *object = finds ? made_at(task, as_of) : target_at(task, as_of);
    if (!object)
        return (rf_result){0};
    return (rf_result){.found = found_at(object, version_at(object, task, as_of), as_of)};
}

static rf_result refusal(rf_fault fault, const char *message) {
    return (rf_result){.outcome = RF_REFUSED, .fault = fault, .message = message};
}

static bool is_usable(sim_kind kind, const char *id) {
    const sim_object *object = sim_object_named(kind, id);
    return object && object->doomed == RF_NEVER;
}

static rf_result create(const rf_task *task, const sim_intent *intent, bool stale) {
    sim_kind kind = kind_of(task), parent = sim_parent_kind(kind);
    SIM_EACH_OBJECT(object)
    if (task->kind->repeat == RF_REPEAT_BY_TOKEN && rf_eq(object->token, task->token))
        return (rf_result){.found.id = object->id};
    const char *peer = kind == HOST ? rf_get_str(task->inputs, "peer") : NULL;
    if (parent != SIM_KINDS && kind != LINK &&
        !is_usable(parent, rf_get_str(task->inputs, "parent")))
        return refusal(RF_FAULT_ABSENT, "its parent doesn't exist");
    if (!rf_blank(peer) && !is_usable(ZONE, peer))
        return refusal(RF_FAULT_ABSENT, "its peer doesn't exist");
    if (sim_obstacle(kind, task->inputs))
        return refusal(RF_FAULT_CONFLICT, "its place is taken");
    sim_object *object = sim_make(kind, task->inputs, task->owner_tags);
    object->owner = intent->slot;
    object->stale = object->tainted = stale;
    if (sim.setup.checking)
        sim_watch_create(object, intent);
    return (rf_result){.found.id = object->id};
}

static rf_result update(sim_object *object, const rf_task *task) {
    const char *peer = rf_get_str(rf_get(task->changes, "peer"), "to");
    if (!rf_blank(peer) && !is_usable(ZONE, peer))
        return refusal(RF_FAULT_NOT_YET, "its peer doesn't exist");
    const char *parent = rf_get_str(rf_get(task->changes, "parent"), "to");
    if (!rf_blank(parent) && !is_usable(NET, parent))
        return refusal(RF_FAULT_NOT_YET, "its parent doesn't exist");
    if (rf_get(task->changes, "content"))
        object->unwritten = NULL;
    rf_value *values = rf_edit(sim.arena, object->version->values);
    RF_EACH(change, task->changes) {
        const rf_value *to = rf_get(change->value, "to");
        if (rf_is(to, RF_OBJECT)) {
            rf_value *tags = rf_merge(sim.arena, rf_get(values, change->key), to);
            RF_EACH(key, rf_get(change->value, "remove"))
                rf_set(sim.arena, tags, rf_str(key->value), NULL);
            to = tags;
        }
        rf_set(sim.arena, values, change->key, to);
    }
    sim_change(object, values,
               rf_eq(task->call, "tags") ? task->owner_tags : object->version->owner_tags);
    return (rf_result){0};
}

static rf_result destroy(sim_object *object) {
    if (rf_true(rf_get(object->version->values, "lock")))
        return refusal(RF_FAULT_INVALID, "it is locked");
    sim_object *child = sim_user_of(object);
    if (!child) {
        if (object->doomed == RF_NEVER)
            sim_destroy(object, time_to_change(object->kind));
        return (rf_result){0};
    }
    // A person deletes a blocker that refold can't find, or may not touch and has no way to report.
    if (sim.setup.checking && !sim.setup.kinds[object->kind]->stakes.has_users &&
        (!child->owner || (child->tainted && !sim.setup.kinds[child->kind]->listable))) {
        SIM_TRACE("outside", "deletes %s, which is in the way", child->id);
        sim_destroy(child, 0);
    }
    return refusal(RF_FAULT_NOT_YET, "something is inside it");
}

rf_result sim_write(const rf_task *task, const sim_intent *intent, bool stale) {
    if (task->type == RF_TASK_CREATE)
        return create(task, intent, stale);
    sim_object *object = target_at(task, sim.now);
    if (!object)
        return refusal(RF_FAULT_ABSENT, "it doesn't exist");
    if (sim.setup.checking)
        sim_watch_write(object, intent, stale);
    if (task->type == RF_TASK_UPDATE)
        return update(object, task);
    if (task->type == RF_TASK_DELETE)
        return destroy(object);
    sim_change(object, object->version->values, (rf_owner_tags){0});
    return (rf_result){0};
}
