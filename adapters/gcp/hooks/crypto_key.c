// What a key needs beyond its table: its ring's spellings, the time of its next rotation, and a
// delete that destroys its versions.
#include "adapters/cloud/forms/kept.h"

#include <fnmatch.h>
#include <string.h>

#define KEYS "cloudkms.projects.locations.keyRings.cryptoKeys"

static bool is_full(const char *ring) {
    return fnmatch("projects/?*/locations/?*/keyRings/?*", ring, FNM_PATHNAME) == 0;
}

static bool is_short(const char *ring) {
    return fnmatch("?*/?*/?*", ring, FNM_PATHNAME) == 0;
}

static bool check_key(const rf_value *fields, const char **field, rf_error *err) {
    const char *ring = rf_get_str(fields, "keyRing");
    const char *period = rf_get_str(fields, "rotationPeriod");
    int64_t length;
    *field = "keyRing";
    if (!rf_blank(ring) && !is_full(ring) && !is_short(ring))
        return rf_fail(err, RF_BAD_INPUT,
                       "write one of projects/PROJECT/locations/LOCATION/keyRings/NAME and "
                       "PROJECT/LOCATION/NAME");
    *field = "rotationPeriod";
    return rf_blank(period) || (rf_duration_parse(period, &length) && length >= 24 * RF_HOUR) ||
           rf_fail(err, RF_BAD_INPUT, "write a number of seconds, from 86400s up");
}

// Upstream also takes PROJECT/LOCATION/NAME.
static void tidy_key(rf_arena *arena, rf_value *inputs) {
    char *rest = rf_strdup(arena, rf_get_str(inputs, "keyRing"));
    if (is_full(rest)) {
        strsep(&rest, "/");
        rf_set_str(arena, inputs, "project", strsep(&rest, "/"));
    } else if (is_short(rest)) {
        const char *project = strsep(&rest, "/"), *location = strsep(&rest, "/");
        rf_set_str(arena, inputs, "project", project);
        rf_set_str(
            arena, inputs, "keyRing",
            rf_format(arena, "projects/%s/locations/%s/keyRings/%s", project, location, rest));
    }
}

static bool amend(rf_operation *op, rf_value *params) {
    const char *level = rf_str(rf_at(params, "body.versionTemplate.protectionLevel"));
    const char *present = rf_op_text(op, "item.versionTemplate.protectionLevel");
    if (level && present && !rf_eq(level, present))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "versionTemplate.protectionLevel can't change from %s; put it back, or "
                            "give the key another name",
                            present);
    // Google wants the first rotation's time with a period. The deadline stands in for the clock.
    int64_t period;
    const char *text = rf_str(rf_at(params, "body.rotationPeriod"));
    if (text && rf_duration_parse(text, &period))
        rf_set_at(
            op->arena, params, "body.nextRotationTime",
            rf_string(op->arena, rf_time_text(op->arena, op->task->deadline + period, false)));
    return true;
}

// The rotation stops first, or it could add a version after the last has gone.
static bool remove_key(rf_operation *op, const rf_value *item) {
    rf_set(op->arena, op->variables, "item", item);
    if (rf_get(item, "rotationPeriod") || rf_get(item, "nextRotationTime"))
        return rf_op_step(
            op, KEYS ".patch",
            rf_op_params(op,
                         "{'name':'$item.name','updateMask':'rotationPeriod,nextRotationTime'}"),
            false);
    const rf_value *listing =
        rf_op_read(op, KEYS ".cryptoKeyVersions.list", rf_op_params(op, "{'parent':'$item.name'}"));
    RF_EACH(version, rf_get(listing, "cryptoKeyVersions")) {
        const char *state = rf_get_str(version->value, "state");
        if (rf_eq(state, "PENDING_GENERATION") || rf_eq(state, "PENDING_IMPORT"))
            return rf_op_refuse(op, RF_FAULT_NOT_YET, "a version of the key is still being made");
        if (rf_eq(state, "ENABLED") || rf_eq(state, "DISABLED"))
            return rf_op_step_on_part(
                op, KEYS ".cryptoKeyVersions.destroy",
                rf_with(op->arena, NULL, "name", rf_get(version->value, "name")), false);
    }
    return listing && rf_op_keep(op);
}

const rf_hooks rf_gcp_crypto_key_hooks = {
    .name = "crypto_key",
    .calls = "cloudkms.projects.locations.keyRings.cryptoKeys.patch "
             "cloudkms.projects.locations.keyRings.cryptoKeys.cryptoKeyVersions.list "
             "cloudkms.projects.locations.keyRings.cryptoKeys.cryptoKeyVersions.destroy",
    .amend = amend,
    .remove = remove_key};

const rf_rules rf_gcp_crypto_key_rules = {"gcp.CryptoKey", check_key, tidy_key};
