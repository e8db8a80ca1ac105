// Reads Teams, and says what is whose.
#include "engine/spec/team.h"

#include "engine/spec/key_parts.h"
#include "engine/spec/lineage.h"
#include "refold/request.h"

#include <fnmatch.h>
#include <string.h>

bool rf_is_team_name(const char *text) {
    size_t size = text ? strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") : 0;
    return size && size <= RF_LONGEST_TEAM && !text[size] && *text != '-' && text[size - 1] != '-';
}

const char *rf_team_key(rf_arena *arena, const char *team) {
    return rf_format(arena, RF_TEAM_ID "/%s", team);
}

static const rf_value *spec_of(rf_arena *arena, const rf_resource *team) {
    if (!rf_exists(team) || rf_is_leaving(team))
        return NULL;
    return rf_get(rf_json_read(arena, team->deleting ? team->next_manifest : team->manifest),
                  "spec");
}

const rf_value *rf_team_spec(rf_arena *arena, const rf_state *state, const char *team) {
    return rf_blank(team) ? NULL
                          : spec_of(arena, rf_resource_find(state, rf_team_key(arena, team)));
}

static bool has_namespace(const rf_value *spec, const char *namespace) {
    return !rf_blank(namespace) && rf_has_str(rf_get(spec, "namespaces"), namespace);
}

bool rf_team_allows_kind(const rf_value *spec, const char *key) {
    RF_SCRATCH(scratch);
    const char *id = rf_strndup(&scratch, key, strcspn(key, "/"));
    RF_EACH(pattern, rf_get(spec, "kinds"))
        if (fnmatch(rf_lower(&scratch, rf_str(pattern->value)), id, 0) == 0)
            return true;
    return spec && !rf_get(spec, "kinds");
}

bool rf_team_allows_config(const rf_value *spec, const char *name) {
    const rf_value *names = rf_get(spec, "providerConfigs");
    return spec && (!names || rf_has_str(names, name));
}

bool rf_team_may_change(const rf_state *state, const char *team, const char *key) {
    RF_SCRATCH(scratch);
    const rf_value *spec = rf_team_spec(&scratch, state, team);
    return rf_blank(team) ||
           (has_namespace(spec, rf_key_namespace(&scratch, key)) && rf_team_allows_kind(spec, key));
}

bool rf_is_anothers_namespace(const rf_state *state, const char *team, const char *namespace) {
    RF_SCRATCH(scratch);
    if (has_namespace(rf_team_spec(&scratch, state, team), namespace))
        return false;
    size_t cursor = 0;
    for (const rf_resource *other; (other = rf_map_next(&state->teams, &cursor));)
        if (has_namespace(spec_of(&scratch, other), namespace))
            return true;
    return false;
}

const char *rf_home_namespace(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                              const rf_resource *resource) {
    const char *key = resource->key;
    for (int depth = 0; key && depth <= RF_MOST_ANCESTORS; depth++) {
        const char *namespace = rf_key_namespace(arena, key);
        resource = rf_resource_find(state, key);
        if (*namespace || !resource)
            return namespace;
        key = rf_parent_key(arena, catalog, rf_json_read(arena, resource->manifest));
    }
    return "";
}

bool rf_team_has(const rf_state *state, const rf_catalog *catalog, const char *team,
                 const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return rf_blank(team) || rf_eq(resource->team, team) ||
           has_namespace(rf_team_spec(&scratch, state, team),
                         rf_home_namespace(&scratch, state, catalog, resource));
}

static bool is_approved_by(const rf_value *spec, const char *team, const char *approver) {
    const rf_value *names = rf_get(spec, "approvedBy");
    return names ? rf_has_str(names, approver) : spec && rf_eq(team, approver);
}

bool rf_team_needs_review(const rf_state *state, const char *team) {
    if (rf_blank(team))
        return false;
    RF_SCRATCH(scratch);
    return !is_approved_by(rf_team_spec(&scratch, state, team), team, team);
}

bool rf_team_may_approve(const rf_state *state, const rf_catalog *catalog, const char *approver,
                         const rf_resource *resource) {
    RF_SCRATCH(scratch);
    if (rf_blank(approver))
        return true;
    // Where teams share a namespace, a change that needs review has only its own team's approvers.
    bool is_reviewed = rf_team_needs_review(state, resource->team);
    const char *home = rf_home_namespace(&scratch, state, catalog, resource);
    size_t cursor = 0;
    for (const rf_resource *team; (team = rf_map_next(&state->teams, &cursor));) {
        const rf_value *spec = spec_of(&scratch, team);
        const char *name = rf_key_name(team->key);
        bool is_author = rf_eq(name, resource->team);
        if (has_namespace(spec, home) && is_approved_by(spec, name, approver) &&
            (is_author || (!is_reviewed && rf_team_allows_kind(spec, resource->key))))
            return rf_team_spec(&scratch, state, approver) != NULL;
    }
    return false;
}

// Those in approvedBy that exist, unless the resource has since fallen outside its team's bounds.
static const rf_value *approvers_of(rf_arena *arena, const rf_state *state,
                                    const rf_catalog *catalog, const rf_resource *resource) {
    rf_value *names = rf_list(arena);
    RF_EACH(name, rf_get(rf_team_spec(arena, state, resource->team), "approvedBy"))
        if (rf_team_may_approve(state, catalog, rf_str(name->value), resource))
            rf_push(arena, names, name->value);
    return names;
}

const char *rf_approving_team(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                              const rf_resource *resource) {
    if (rf_blank(resource->team))
        return NULL;
    return rf_team_may_approve(state, catalog, resource->team, resource)
               ? resource->team
               : rf_str(rf_item(approvers_of(arena, state, catalog, resource), 0));
}

const char *rf_who_approves(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                            const rf_resource *resource) {
    rf_buf words = {.arena = arena};
    const rf_value *names = approvers_of(arena, state, catalog, resource);
    RF_EACH(name, names)
        rf_buf_format(&words, "team %s%s", rf_str(name->value),
                      name + 1 == rf_end(names) ? " or " : ", ");
    rf_buf_str(&words, "an administrator");
    return rf_buf_text(&words);
}
