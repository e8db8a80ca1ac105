// A survey's tasks. A sign-in leads to listings, a listing to reads, and a read to the listings of
// the object's children.
#include "engine/discover/surveyor.h"

#include "engine/resolve/config.h"
#include "engine/spec/identity.h"
#include "refold/whole_match.h"

struct rf_inquiry {
    rf_inquiry *next;
    rf_task task;
    rf_sign_in *sign_in; // of a sign-in
    rf_sighting *object; // of a read; of a listing, what its objects have in common
};

static rf_inquiry *ask(rf_survey *survey, const rf_sign_in *sign_in, rf_task task) {
    rf_inquiry *inquiry = RF_NEW(survey->arena, rf_inquiry, 1);
    inquiry->task = task;
    inquiry->task.identity.config = sign_in->config;
    inquiry->task.config = sign_in->settings;
    *survey->last_waiting = inquiry;
    survey->last_waiting = &inquiry->next;
    return inquiry;
}

static const rf_value *settings_of(rf_survey *survey, const char *config) {
    const rf_survey_terms *terms = &survey->terms;
    if (rf_blank(config))
        return NULL;
    if (!survey->graph) {
        survey->graph = rf_graph_new(terms->state, terms->catalog);
        rf_graph_flush(survey->graph, rf_ignore_each, NULL);
    }
    rf_view view = {.state = terms->state, .graph = survey->graph, .catalog = terms->catalog};
    return rf_config_settings(survey->arena, &view, config);
}

// The printed manifests name no ProviderConfig, so they will use `default` if the log has one.
static const char *default_config(const rf_survey *survey, const rf_kind *kind) {
    rf_spec spec = {.kind = kind, .namespace = survey->terms.namespace};
    const char *key = rf_config_key(survey->arena, &spec);
    return rf_exists(rf_resource_find(survey->terms.state, key)) ? key : "";
}

const rf_sign_in *rf_sign_in_for(rf_survey *survey, const rf_kind *kind, const char *account,
                                 const char *region) {
    for (const rf_sign_in *each = survey->sign_ins; each; each = each->next)
        if (rf_eq(each->kind->cloud, kind->cloud) && rf_eq(each->asked, account))
            return each;
    rf_sign_in *sign_in = RF_NEW(survey->arena, rf_sign_in, 1);
    *sign_in = (rf_sign_in){.next = survey->sign_ins, .kind = kind, .asked = account};
    survey->sign_ins = sign_in;
    sign_in->config = default_config(survey, kind);
    sign_in->settings = settings_of(survey, sign_in->config);
    rf_task task = {
        .type = RF_TASK_CONNECT, .kind = kind, .identity = {.account = account, .region = region}};
    ask(survey, sign_in, task)->sign_in = sign_in;
    return sign_in;
}

static void list(rf_survey *survey, const rf_sighting *common, const rf_value *inputs) {
    const rf_discovery *rules = &common->subject->rules;
    if (!rules->lists) {
        rf_sight(survey, common, inputs);
        return;
    }
    rf_task task = {.type = RF_TASK_LIST,
                    .kind = rules->kind,
                    .identity = {.account = common->sign_in->account,
                                 .region = rules->kind->global ? "" : common->identity.region,
                                 // Parents share calls by this.
                                 .locator = rules->parent ? rf_json(survey->arena, inputs) : NULL},
                    .inputs = inputs,
                    .background = survey->terms.parents != NULL,
                    .discovers = true};
    ask(survey, common->sign_in, task)->object = rf_memdup(survey->arena, common, sizeof *common);
}

static void list_children(rf_survey *survey, rf_sighting *parent) {
    for (rf_subject *each = survey->subjects; each; each = each->next) {
        const rf_discovery *rules = &each->rules;
        if (!each->sought || rules->parent != parent->subject->rules.kind ||
            (survey->terms.terraform && !rules->is_inline))
            continue;
        rf_value *inputs = rf_object(survey->arena);
        RF_EACH(input, rules->from_parent)
            rf_set(survey->arena, inputs, input->key,
                   rf_value_in(survey, parent, rf_str(input->value)));
        rf_sighting common = {.subject = each,
                              .sign_in = parent->sign_in,
                              .parent = parent,
                              .identity.region = parent->identity.region};
        if (rf_count(inputs) == rf_count(rules->from_parent))
            list(survey, &common, inputs);
    }
}

// The inputs as the engine would have them, so that they give the same natural key.
static rf_value *tidy_inputs(rf_arena *arena, const rf_discovery *rules, const rf_value *given) {
    rf_value *inputs = rf_edit(arena, given);
    RF_EACH(part, rules->parts) {
        const rf_value *groups =
            rf_whole_match(arena, rf_str(part->value), rf_get_str(inputs, part->key));
        const rf_value *last = rf_item(groups, rf_count(groups) - 1);
        if (groups)
            rf_set(arena, inputs, part->key, rf_is_zero(last) ? NULL : last);
    }
    rf_kind_normalize(arena, rules->kind, inputs);
    RF_EACH_FIELD(field, rules->kind)
        if (rf_has_str(rules->kind->key, field->name) && !rf_get(inputs, field->name) &&
            !rf_eq(rf_str(field->fallback), "$name"))
            rf_set(arena, inputs, field->name, field->fallback);
    return inputs;
}

static void meet_held(rf_survey *survey, rf_sighting *held, const rf_sighting *seen) {
    if (held->sign_in)
        return;
    held->sign_in = seen->sign_in;
    held->stock = seen->stock;
    survey->held += seen->subject->wanted;
    if (held->resource)
        list_children(survey, held);
}

void rf_sight(rf_survey *survey, const rf_sighting *seen, const rf_value *given) {
    const rf_kind *kind = seen->subject->rules.kind;
    rf_value *inputs = tidy_inputs(survey->arena, &seen->subject->rules, given);
    rf_sighting object = *seen;
    object.inputs = inputs;
    object.stock = rf_true(rf_get(inputs, RF_STOCK_INPUT));
    object.identity = rf_identity_of(survey->arena, kind, seen->sign_in->account,
                                     kind->global ? "" : seen->identity.region, inputs);
    if (kind->naming == RF_NAMED_BY_CLOUD) { // only a read gives all of its key
        object.identity.id = rf_get_str(inputs, RF_ID_INPUT);
        object.identity.key = "";
    }
    if (kind->naming != RF_NAMED_BY_KEY && rf_blank(object.identity.id)) {
        rf_remark(survey, survey->failures, rf_object_words(survey, &object),
                  "left out, since no id or name is given");
        return;
    }
    rf_sighting *known = rf_object_known(survey, kind, &object.identity);
    if (known) {
        meet_held(survey, known, &object);
        return;
    }
    rf_sighting *added = rf_object_add(survey, &object);
    rf_task task = {
        .type = RF_TASK_READ, .kind = kind, .identity = object.identity, .inputs = inputs};
    if (object.stock)
        list_children(survey, added);
    else
        ask(survey, seen->sign_in, task)->object = added;
}

static void list_all(rf_survey *survey, const rf_sign_in *sign_in) {
    const char *region = survey->terms.region;
    for (rf_subject *each = survey->subjects; each; each = each->next) {
        const rf_discovery *rules = &each->rules;
        if (!each->sought || !rf_eq(rules->kind->cloud, sign_in->kind->cloud) || rules->parent ||
            rules->unlisted)
            continue;
        rf_value *inputs = rf_object(survey->arena);
        if (rules->region_in)
            rf_set_str(survey->arena, inputs, rules->region_in, region);
        list(survey, &(rf_sighting){.subject = each, .sign_in = sign_in, .identity.region = region},
             inputs);
    }
}

// One message stands for all of a kind's failures of one sort, which tend to differ only in an id.
static void fail(rf_survey *survey, const rf_inquiry *inquiry, const rf_result *result) {
    rf_arena *arena = survey->arena;
    const rf_sighting *object = inquiry->object;
    bool reads = inquiry->task.type == RF_TASK_READ;
    const char *what = rf_format(arena, "can't %s %s", reads ? "read" : "list",
                                 rf_kind_label(arena, inquiry->task.kind));
    const char *sort = rf_format(arena, "%s %d", what, (int)result->fault);
    if (!rf_get(survey->first_errors, sort))
        rf_set_str(arena, survey->first_errors, sort, rf_strdup(arena, result->message));
    object = reads ? object : object->parent;
    rf_remark(survey, survey->failures, object ? rf_object_words(survey, object) : NULL, "%s: %s%s",
              what, rf_get_str(survey->first_errors, sort), object ? ". This is so for" : "");
}

static void take_read(rf_survey *survey, rf_sighting *object, const rf_found *found) {
    rf_arena *arena = survey->arena;
    const rf_kind *kind = object->subject->rules.kind;
    const rf_observation *seen = &found->observation;
    if (seen->presence != RF_READY && seen->presence != RF_PENDING) {
        if (object->stated)
            rf_remark(survey, survey->notes, object->stated->address,
                      "in the state, but not in the account %s", object->identity.account);
        return;
    }
    object->fields = rf_json_read(arena, seen->fields);
    if (!rf_blank(found->id))
        object->identity.id = rf_strdup(arena, found->id);
    rf_identity whole =
        rf_identity_of(arena, kind, object->identity.account, object->identity.region,
                       rf_merge(arena, object->inputs, object->fields));
    whole.id = object->identity.id;
    rf_sighting *known = rf_object_known(survey, kind, &(rf_identity){.key = whole.key});
    if (known && known->seen_as == RF_SEEN_HELD) {
        meet_held(survey, known, object);
        return;
    }
    const char *log = seen->owner_tags.log;
    if (!rf_blank(log) && !rf_eq(log, rf_log_id(survey->terms.state)))
        object->other_log = rf_strdup(arena, log);
    // With this log's tags, it is the object of a create that is under way, or a duplicate.
    object->seen_as = rf_blank(log) || object->other_log ? RF_SEEN_FREE : RF_SEEN_HELD;
    survey->held += object->seen_as == RF_SEEN_HELD && object->subject->wanted;
    list_children(survey, object);
}

static void take_sign_in(rf_survey *survey, rf_sign_in *sign_in, const rf_result *result) {
    if (result->fault) {
        rf_remark(survey, survey->failures, NULL, "can't sign in to %s: %s", sign_in->kind->cloud,
                  result->message);
        return;
    }
    sign_in->account =
        rf_blank(sign_in->asked) ? rf_strdup(survey->arena, result->account) : sign_in->asked;
    if (survey->terms.terraform)
        rf_sight_state(survey, sign_in);
    else
        list_all(survey, sign_in);
}

void rf_survey_take(rf_survey *survey, rf_inquiry *inquiry, const rf_result *result) {
    if (inquiry->sign_in)
        take_sign_in(survey, inquiry->sign_in, result);
    else if (result->fault)
        fail(survey, inquiry, result);
    else if (inquiry->task.type == RF_TASK_READ)
        take_read(survey, inquiry->object, &result->found);
    else
        RF_EACH(entry, rf_json_read(survey->arena, result->result))
            rf_sight(survey, inquiry->object,
                     rf_merge(survey->arena, inquiry->task.inputs, entry->value));
}

rf_inquiry *rf_survey_next(rf_survey *survey) {
    rf_inquiry *inquiry = survey->waiting;
    survey->waiting = inquiry ? inquiry->next : NULL;
    if (!survey->waiting)
        survey->last_waiting = &survey->waiting;
    return inquiry;
}

const rf_task *rf_inquiry_task(const rf_inquiry *inquiry) {
    return &inquiry->task;
}

static bool sign_in_to_list(rf_survey *survey, rf_error *err) {
    for (const rf_subject *each = survey->subjects; each; each = each->next) {
        const rf_discovery *rules = &each->rules;
        if (!each->sought)
            continue;
        const char *label = rf_kind_label(survey->arena, rules->kind);
        if (rules->unlisted) {
            rf_remark(survey, survey->terms.kinds ? survey->failures : survey->notes, label,
                      "not listed, since %s", rules->unlisted);
            continue;
        }
        if (!survey->terms.region && (!rules->kind->global || rules->region_in))
            return rf_fail(err, RF_BAD_INPUT, "%s is listed by region; give --region",
                           survey->terms.kinds ? label : "nearly every kind");
        rf_sign_in_for(survey, rules->kind, "", survey->terms.region);
    }
    return true;
}

static void list_in_parent(rf_survey *survey, const char *key) {
    const rf_resource *resource = rf_resource_find(survey->terms.state, key);
    const rf_object_state *object = rf_exists(resource) ? rf_current(resource) : NULL;
    const rf_kind *kind = rf_kind_of_key(survey->terms.catalog, key);
    rf_sighting *parent = object && kind ? rf_object_known(survey, kind, &object->identity) : NULL;
    if (!parent || parent->sign_in)
        return;
    rf_sign_in *sign_in = RF_NEW(survey->arena, rf_sign_in, 1);
    *sign_in = (rf_sign_in){.account = object->identity.account,
                            .config = object->identity.config,
                            .settings = settings_of(survey, object->identity.config)};
    parent->sign_in = sign_in;
    parent->resource = resource; // and not one that only observes the same object
    list_children(survey, parent);
}

rf_survey *rf_survey_new(rf_arena *arena, const rf_survey_terms *terms, rf_error *err) {
    rf_survey *survey = RF_NEW(arena, rf_survey, 1);
    *survey = (rf_survey){.arena = arena,
                          .terms = *terms,
                          .last_waiting = &survey->waiting,
                          .regions = rf_object(arena),
                          .notes = rf_object(arena),
                          .failures = rf_object(arena),
                          .first_errors = rf_object(arena)};
    rf_choose_subjects(survey);
    rf_note_held_objects(survey);
    if (terms->parents) {
        RF_EACH(key, terms->parents)
            list_in_parent(survey, rf_str(key->value));
    } else if (terms->terraform) {
        rf_sign_in_for_state(survey);
    } else if (!sign_in_to_list(survey, err)) {
        rf_survey_free(survey);
        return NULL;
    }
    return survey;
}

void rf_survey_free(rf_survey *survey) {
    if (survey->graph)
        rf_graph_free(survey->graph);
    rf_map_free(&survey->by_kind);
    rf_map_free(&survey->by_type);
    rf_map_free(&survey->objects);
    rf_map_free(&survey->indexed);
    rf_map_free(&survey->by_value);
}
