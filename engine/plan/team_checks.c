// Checks the names in a Team against the log as it would be after the request.
#include "engine/plan/team_checks.h"

#include "engine/spec/key_parts.h"
#include "engine/spec/team.h"

typedef struct {
    rf_arena *arena;
    rf_value *given, *teams; // specs by name: those of the request, and all
    rf_value *configs;       // its keys are the names of the cluster-wide configs
    rf_value *warnings;
} survey;

static void note_config(survey *s, const char *key) {
    if ((rf_starts(key, "providerconfig.") || rf_starts(key, "clusterproviderconfig.")) &&
        !*rf_key_namespace(s->arena, key))
        rf_set(s->arena, s->configs, rf_key_name(key), rf_bool(true));
}

static void note_stored(survey *s, const rf_state *state) {
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        const char *name = rf_key_name(each->key);
        if (rf_starts(each->key, RF_TEAM_ID "/") && !rf_get(s->given, name))
            rf_set(s->arena, s->teams, name, rf_team_spec(s->arena, state, name));
        else if (rf_exists(each))
            note_config(s, each->key);
    }
}

static void warn(survey *s, const char *team, const char *text) {
    rf_push(s->arena, s->warnings,
            rf_string(s->arena, rf_format(s->arena, "Team/%s: %s", team, text)));
}

static void check_names(survey *s, const char *team, const rf_value *spec) {
    RF_EACH(name, rf_get(spec, "approvedBy"))
        if (!rf_get(s->teams, rf_str(name->value)))
            warn(s, team,
                 rf_format(s->arena,
                           "approvedBy: there is no Team named %s; apply one, or correct the name",
                           rf_str(name->value)));
    RF_EACH(name, rf_get(spec, "providerConfigs"))
        if (!rf_eq(rf_str(name->value), "default") && !rf_get(s->configs, rf_str(name->value)))
            warn(s, team,
                 rf_format(s->arena,
                           "providerConfigs: there is no cluster-wide config named %s; apply one, "
                           "or correct the name",
                           rf_str(name->value)));
}

static bool approves_itself(const char *team, const rf_value *spec) {
    const rf_value *names = rf_get(spec, "approvedBy");
    return !names || rf_has_str(names, team);
}

// A Team that is copied from another easily keeps its namespace, and loses its approvedBy.
static void check_shared_namespaces(survey *s) {
    rf_value *lax = rf_object(s->arena); // by namespace, a team that needs no approval there
    RF_EACH(team, s->teams)
        RF_EACH(namespace,
                approves_itself(team->key, team->value) ? rf_get(team->value, "namespaces") : NULL)
            if (rf_get(s->given, team->key) || !rf_get(lax, rf_str(namespace->value)))
                rf_set_str(s->arena, lax, rf_str(namespace->value), team->key);
    RF_EACH(team, s->teams) {
        RF_EACH(namespace, approves_itself(team->key, team->value)
                               ? NULL
                               : rf_get(team->value, "namespaces")) {
            const char *other = rf_get_str(lax, rf_str(namespace->value));
            if (other && (rf_get(s->given, team->key) || rf_get(s->given, other)))
                warn(s, team->key,
                     rf_format(
                         s->arena,
                         "team %s has the namespace %s too, and needs no approval for harm there",
                         other, rf_str(namespace->value)));
        }
    }
}

const rf_value *rf_team_warnings(const rf_manifests *set, const rf_state *state) {
    rf_arena *arena = set->arena;
    survey s = {arena, rf_object(arena), NULL, rf_object(arena), rf_list(arena)};
    for (size_t i = 0; i < set->count; i++) {
        const char *key = set->manifests[i].key;
        if (rf_starts(key, RF_TEAM_ID "/"))
            rf_set(arena, s.given, rf_key_name(key),
                   rf_get(rf_json_read(arena, set->manifests[i].json), "spec"));
        note_config(&s, key);
    }
    if (!rf_count(s.given))
        return s.warnings;
    s.teams = rf_edit(arena, s.given);
    note_stored(&s, state);
    RF_EACH(team, s.given)
        check_names(&s, team->key, team->value);
    check_shared_namespaces(&s);
    return s.warnings;
}
