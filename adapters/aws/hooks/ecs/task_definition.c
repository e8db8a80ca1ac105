// A revision of an ECS task definition. A manifest gives its containers as JSON text, which ECS
// takes as members, and shows with defaults filled in.
#include "adapters/aws/hooks/hooks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CONTAINERS "containerDefinitions"

// How many of a family's newest revisions are searched for the one that a lost create made.
enum { REVISIONS_SEARCHED = 20 };

// Leaves *item NULL unless the revision is active.
static bool read_revision(rf_operation *op, const rf_value *name, const rf_value **item) {
    const rf_value *params = rf_op_params(op, "{'include': ['TAGS']}");
    const rf_reply *reply =
        rf_op_try(op, "DescribeTaskDefinition", rf_with(op->arena, params, "taskDefinition", name));
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *revision = rf_get(reply->value, "taskDefinition");
    const char *status = rf_get_str(revision, "status");
    if (!status)
        return rf_op_refuse(op, RF_FAULT_UNKNOWN,
                            "DescribeTaskDefinition: the reply has no status; check the endpoint");
    if (rf_eq(status, "ACTIVE"))
        *item = rf_with(op->arena, revision, "tags", rf_get(reply->value, "tags"));
    return true;
}

static bool find_by_token(rf_operation *op, const rf_value **item) {
    const rf_value *params = rf_op_params(op, "{'familyPrefix': '$family', 'sort': 'DESC'}");
    const rf_value *listed = rf_op_read_page(op, "ListTaskDefinitions", params);
    const rf_value *arns = rf_get(listed, "taskDefinitionArns");
    for (size_t i = 0; i < rf_count(arns) && i < REVISIONS_SEARCHED && !*item; i++) {
        const rf_value *revision = NULL;
        if (!read_revision(op, rf_item(arns, i), &revision))
            return false;
        if (revision && rf_eq(rf_get_str(rf_op_tags_of(op, revision), RF_TAG_TOKEN),
                              op->task->owner_tags.token))
            *item = revision;
    }
    return listed != NULL;
}

// An external name from Crossplane is the family, for which ECS gives the newest revision.
static bool fetch_revision(rf_operation *op, const rf_value **item) {
    if (!rf_op_lacks_id(op))
        return read_revision(op, rf_op_var(op, "id"), item);
    return rf_blank(op->task->owner_tags.token) || find_by_token(op, item);
}

// Whether the member's keys are the user's own.
static bool is_map(const char *name) {
    return rf_eq(name, "options") || rf_eq(name, "dockerLabels");
}

// Crossplane also takes CloudFormation's spelling of the members, such as "Image".
static const rf_value *in_camel_case(rf_arena *arena, const rf_value *value) {
    if (!rf_count(value))
        return value;
    rf_value *copy = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        if (!each->key) {
            rf_push(arena, copy, in_camel_case(arena, each->value));
            continue;
        }
        char *name = rf_strdup(arena, each->key);
        *name = (char)tolower((unsigned char)*name);
        rf_set(arena, copy, name, is_map(name) ? each->value : in_camel_case(arena, each->value));
    }
    return copy;
}

static const rf_value *given_containers(rf_operation *op) {
    return in_camel_case(op->arena, rf_json_read(op->arena, rf_op_text(op, CONTAINERS)));
}

// The containers without whatever ECS would fill in, and with their variables in no order.
static const rf_value *without_defaults(rf_arena *arena, const rf_value *defaults,
                                        const rf_value *value) {
    if (!rf_count(value))
        return value;
    rf_value *copy = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(each, value) {
        const char *name = each->key;
        const rf_value *inner = each->value;
        if (!is_map(name))
            inner = without_defaults(arena, defaults, inner);
        if (rf_eq(name, "environment") || rf_eq(name, "secrets"))
            inner = rf_group_by(arena, inner, "name");
        const rf_value *usual = name ? rf_get(defaults, name) : NULL;
        if (rf_eq(name, "hostPort") && rf_true(rf_get(defaults, "sharesPorts")) &&
            !rf_is_zero(inner))
            usual = rf_get(value, "containerPort");
        if (!name)
            rf_push(arena, copy, inner);
        else if (usual ? !rf_equal(inner, usual) : !rf_is_zero(inner))
            rf_set(arena, copy, name, inner);
    }
    return copy;
}

static bool has_given_containers(rf_operation *op, const rf_value *revision) {
    rf_value *defaults = rf_op_params(op, "{'essential': true, 'protocol': 'tcp', 'interval': 30,"
                                          " 'retries': 3, 'timeout': 5}");
    const char *mode = rf_get_str(revision, "networkMode");
    rf_set(op->arena, defaults, "sharesPorts",
           rf_bool(rf_eq(mode, "awsvpc") || rf_eq(mode, "host")));
    return rf_equal(without_defaults(op->arena, defaults, given_containers(op)),
                    without_defaults(op->arena, defaults, rf_get(revision, CONTAINERS)));
}

// A revision never changes, so the text that it was made from stays true of it. A default that is
// unknown here must not make refold register one revision after another.
static const rf_value *containers_of(rf_operation *op, const rf_value *revision) {
    const rf_task *task = op->task;
    if (task->may_be_unseen || task->type == RF_TASK_FIND || has_given_containers(op, revision))
        return rf_op_var(op, CONTAINERS);
    const rf_value *seen = rf_get(task->observed, CONTAINERS);
    if (seen && rf_equal(rf_get(task->observed, "arn"), rf_get(revision, "taskDefinitionArn")))
        return seen;
    return rf_string(op->arena, rf_json(op->arena, rf_get(revision, CONTAINERS)));
}

static bool describe_revision(rf_operation *op, const rf_value *revision, rf_value *fields) {
    rf_set(op->arena, fields, CONTAINERS, containers_of(op, revision));
    return true;
}

static bool amend_revision(rf_operation *op, rf_value *params) {
    rf_set(op->arena, params, CONTAINERS, given_containers(op));
    return rf_is(rf_get(params, CONTAINERS), RF_LIST) ||
           rf_op_refuse(op, RF_FAULT_INVALID, CONTAINERS ": expected a JSON list of containers");
}

const rf_hooks rf_task_definition_hooks = {.name = "ecs.TaskDefinition",
                                           .calls = "DescribeTaskDefinition ListTaskDefinitions",
                                           .fetch = fetch_revision,
                                           .describe = describe_revision,
                                           .amend = amend_revision};

static bool check_revision(const rf_value *for_provider, const char **field, rf_error *err) {
    RF_SCRATCH(scratch);
    const rf_value *containers = rf_json_read(&scratch, rf_get_str(for_provider, CONTAINERS));
    if (!containers || (rf_is(containers, RF_LIST) && rf_count(containers)))
        return true;
    *field = CONTAINERS;
    return rf_fail(err, RF_BAD_INPUT, "expected a JSON list of containers");
}

// ECS shows both "1 vCPU" and "1GB" as "1024".
static void drop_unit(rf_arena *arena, rf_value *inputs, const char *field, const char *unit) {
    const char *text = rf_get_str(inputs, field);
    char *rest = NULL;
    double amount = text ? strtod(text, &rest) : 0;
    if (text && amount > 0 && strcasecmp(rest + strspn(rest, " "), unit) == 0)
        rf_set_str(arena, inputs, field, rf_format(arena, "%.0f", amount * 1024));
}

static void tidy_revision(rf_arena *arena, rf_value *inputs) {
    drop_unit(arena, inputs, "cpu", "vCPU");
    drop_unit(arena, inputs, "memory", "GB");
}

const rf_rules rf_task_definition_rules = {"ecs.TaskDefinition", check_revision, tidy_revision};
