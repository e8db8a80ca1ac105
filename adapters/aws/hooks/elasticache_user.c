// ElastiCache's users: the several ways to give passwords, and respelled access strings.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define NO_PASSWORD "no-password-required"
#define NO_PASSWORD_AS_READ "no-password"

// The rules of an access string, without those that only restate what a new user has. ElastiCache
// adds them: "on ~* +@read" becomes "on ~* -@all +@read".
static const rf_value *rules_of(rf_arena *arena, const char *text) {
    static const char *const synonyms[][2] = {{"allkeys", "~*"},
                                              {"allchannels", "&*"},
                                              {"allcommands", "+@all"},
                                              {"nocommands", "-@all"}};
    rf_value *rules = rf_object(arena);
    for (char *rest = rf_strdup(arena, text); rest;) {
        const char *rule = strsep(&rest, " \t\n");
        for (size_t i = 0; i < RF_COUNT(synonyms); i++)
            rule = rf_eq(rule, synonyms[i][0]) ? synonyms[i][1] : rule;
        if (!*rule)
            continue;
        // Order matters only among the rules of one sort.
        bool of_commands = *rule == '+' || *rule == '-';
        bool of_channels = *rule == '&' || rf_eq(rule, "resetchannels");
        const char *sort = of_commands ? "commands" : of_channels ? "channels" : "others";
        bool restates = rf_eq(rule, "-@all") || rf_eq(rule, "resetchannels") || rf_eq(rule, "off");
        if (rf_eq(rule, "on") || rf_eq(rule, "off"))
            rf_set(arena, rules, "on", restates ? NULL : rf_bool(true));
        else if (restates)
            rf_set(arena, rules, sort, NULL);
        else
            rf_push_under(arena, rules, sort,
                          rf_string(arena, of_commands ? rf_lower(arena, rule) : rule));
    }
    return rules;
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_arena *arena = op->arena;
    const char *given = rf_op_text(op, "accessString"), *shown = rf_get_str(item, "AccessString");
    if (given && shown && rf_equal(rules_of(arena, given), rules_of(arena, shown)))
        rf_set_str(arena, fields, "accessString", given);
    if (rf_eq(rf_str(rf_at(item, "Authentication.Type")), NO_PASSWORD_AS_READ))
        rf_set_at(arena, fields, "authenticationMode.type", rf_string(arena, NO_PASSWORD));
    return true;
}

// ElastiCache takes one way to authenticate in a request.
static bool amend(rf_operation *op, rf_value *params) {
    if (rf_get(params, "AuthenticationMode")) {
        if (rf_count(rf_get(params, "Passwords")))
            rf_set_at(op->arena, params, "AuthenticationMode.Passwords",
                      rf_get(params, "Passwords"));
        rf_set(op->arena, params, "Passwords", NULL);
        rf_set(op->arena, params, "NoPasswordRequired", NULL);
    }
    return true;
}

const rf_hooks rf_cache_user_hooks = {
    .name = "elasticache.User", .describe = describe, .amend = amend};

static const rf_value *passwords_in(const rf_value *fields) {
    const rf_value *nested = rf_at(fields, "authenticationMode.passwordsSecretRef");
    const rf_value *plain = rf_get(fields, "passwordsSecretRef");
    if (rf_count(nested))
        return nested;
    return rf_count(plain) ? plain : NULL;
}

static bool has_password(const rf_value *fields) {
    return passwords_in(fields) || rf_get(fields, "passwordsWoSecretRef");
}

// Only a top-level field is compared with what was last written, so the passwords go there. The
// type is stated so that a read shows if someone has turned passwords off.
static void tidy(rf_arena *arena, rf_value *inputs) {
    const rf_value *passwords = passwords_in(inputs);
    const char *type =
        has_password(inputs) ? "password" : rf_str(rf_at(inputs, "authenticationMode.type"));
    type = rf_eq(type, NO_PASSWORD_AS_READ) ? NO_PASSWORD : type;
    rf_set(arena, inputs, "passwordsSecretRef", passwords);
    rf_set(arena, inputs, "authenticationMode",
           type ? rf_with(arena, NULL, "type", rf_string(arena, type)) : NULL);
}

static bool check(const rf_value *fields, const char **field, rf_error *err) {
    const char *type = rf_str(rf_at(fields, "authenticationMode.type"));
    *field = "authenticationMode";
    if (rf_count(rf_at(fields, "authenticationMode.passwordsSecretRef")) &&
        (rf_count(rf_get(fields, "passwordsSecretRef")) || rf_get(fields, "passwordsWoSecretRef")))
        return rf_fail(err, RF_BAD_INPUT,
                       "has passwords, and so has another field: remove one of them");
    if (type && !rf_eq(type, "password") && has_password(fields))
        return rf_fail(err, RF_BAD_INPUT, "this type can't be given with passwords");
    if (type && !rf_starts(type, NO_PASSWORD_AS_READ) &&
        rf_true(rf_get(fields, "noPasswordRequired")))
        return rf_fail(err, RF_BAD_INPUT, "this type can't be given with noPasswordRequired");
    return true;
}

const rf_rules rf_cache_user_rules = {"elasticache.User", check, tidy};
