// Finds a resource's step in a running plan, and compares changes with it.
#include "engine/harm/reviewed.h"

#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "refold/secret.h"

#include <string.h>

enum { HASH_DIGITS = 16 };

bool rf_is_plan(const char *key) {
    return rf_starts(key, RF_PLAN_ID "/");
}

// Parsing the whole plan for each of its resources would take quadratic time. The manifest is
// canonical JSON, and a step holds no brace.
static const rf_value *step_in(rf_arena *arena, const rf_resource *plan, const char *key) {
    const char *steps = strstr(plan->manifest, "\"steps\":{");
    const char *name = rf_format(arena, "%s:{", rf_json(arena, rf_string(arena, key)));
    const char *found = steps ? strstr(steps, name) : NULL;
    if (!found)
        return NULL;
    const char *step = found + strlen(name) - 1;
    return rf_json_read(arena, rf_strndup(arena, step, strcspn(step, "}") + 1));
}

const rf_resource *rf_plan_of(rf_arena *arena, const rf_state *state, const rf_resource *resource,
                              const rf_value **step) {
    const rf_resource *newest = NULL;
    size_t cursor = 0;
    for (const rf_resource *plan; (plan = rf_map_next(&state->plans, &cursor));) {
        if (!rf_exists(plan) || plan->deleting || (newest && newest->source > plan->source))
            continue;
        const rf_value *found = step_in(arena, plan, resource->key);
        if (found) {
            newest = plan;
            *step = found;
        }
    }
    return newest;
}

// A composite makes requests of its own while it carries a plan out, so only the requests for the
// top of a family show what people have done.
static const rf_resource *top_of(rf_arena *arena, const rf_view *view,
                                 const rf_resource *resource) {
    for (int depth = 0; depth < RF_MOST_ANCESTORS; depth++) {
        const rf_resource *parent = rf_parent_of(arena, view, resource);
        if (!parent)
            break;
        resource = parent;
    }
    return resource;
}

static bool is_of_plan(const rf_resource *plan, const rf_resource *resource) {
    return rf_eq(resource->request_id, plan->request_id);
}

bool rf_was_edited_since(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                         const rf_resource *resource) {
    const rf_resource *top = top_of(arena, view, resource);
    bool was_pruned = is_of_plan(plan, top) && (top->deleting || !rf_exists(top));
    bool went_with_parent = !rf_exists(top) && top->source > plan->source; // it has no lineage left
    return top->source > plan->source && !was_pruned && !went_with_parent;
}

bool rf_has_left_plan(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                      const rf_resource *resource) {
    const rf_resource *top = top_of(arena, view, resource);
    return rf_was_edited_since(arena, view, plan, top) ||
           (!is_of_plan(plan, top) && top->requested_time > plan->created) ||
           (!is_of_plan(plan, resource) && resource->approved > plan->source);
}

static bool has_word(const char *words, const char *word) {
    size_t size = strlen(word);
    for (const char *at = words; at && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    return false;
}

bool rf_step_does(const rf_value *step, const char *action) {
    return has_word(rf_get_str(step, RF_STEP_ACTIONS), action);
}

bool rf_step_writes(const rf_value *step) {
    return rf_step_does(step, "create") || rf_step_does(step, "update") ||
           rf_step_does(step, "replace") || rf_step_does(step, "adopt");
}

// A generated password's seed comes from the log's id, and a plan may be older than its log.
const char *rf_review_hash(rf_arena *arena, const char *text) {
    rf_buf kept = {.arena = arena};
    for (const char *token; (token = strstr(text, RF_GENERATED));) {
        rf_buf_add(&kept, text, (size_t)(token - text));
        rf_buf_str(&kept, "(generated)");
        text = token + strcspn(token, "}");
    }
    rf_buf_str(&kept, text);
    const char *meaning = rf_sealed_meaning(arena, rf_buf_text(&kept));
    return rf_strndup(arena, rf_sha256_hex(arena, rf_bytes_of(meaning)), HASH_DIGITS);
}

// The old value is left out, since an earlier step of the plan may change it in passing.
const char *rf_change_json(rf_arena *arena, const rf_value *change) {
    rf_value *kept = rf_edit(arena, change);
    rf_set(arena, kept, "from", NULL);
    return rf_json(arena, kept);
}

const rf_value *rf_unreviewed_changes(rf_arena *arena, const rf_value *step,
                                      const rf_value *changes) {
    const char *sets = rf_get_str(step, RF_STEP_SETS);
    rf_value *unreviewed = rf_object(arena);
    RF_EACH(change, changes) {
        const char *hash = rf_review_hash(arena, rf_change_json(arena, change->value));
        if (!has_word(sets, rf_format(arena, "%s=%s", change->key, hash)) &&
            !has_word(sets, rf_format(arena, "%s=" RF_ANY_VALUE, change->key)))
            rf_set(arena, unreviewed, change->key, change->value);
    }
    return unreviewed;
}

const char *rf_awaited_approval(const rf_resource *held) {
    const rf_hold *hold = held->hold;
    if (!hold || !hold->needs_person)
        return NULL;
    if (hold->why == RF_CAUSE_OTHER_APPROVAL)
        return hold->subject;
    return rf_cause_is_approvable(hold->why) ? held->key : NULL;
}

const char *rf_approval_word(const rf_resource *held, const rf_resource *subject) {
    // An approval answers the subject's own hold, if it has one that an approval lifts.
    const rf_hold *own = subject->hold;
    switch (own && rf_cause_is_approvable(own->why) ? own->why : held->hold->why) {
    case RF_CAUSE_REPLACEMENT:
        return "replacement";
    case RF_CAUSE_HARMFUL_UPDATE:
        return "update";
    case RF_CAUSE_HARMFUL_DELETION:
        return "deletion";
    case RF_CAUSE_VANISHED:
        return "recreation";
    case RF_CAUSE_DUPLICATE:
        return "duplicate";
    case RF_CAUSE_OTHER_APPROVAL:
        return subject->deleting ? "deletion" : "replacement";
    default:
        return "nothing";
    }
}
