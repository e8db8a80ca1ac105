// What a record set needs beyond its table: one spelling for its data, an update that replaces the
// set, and leaving the records that a zone can't be without.
#include "adapters/cloud/forms/kept.h"
#include "adapters/cloud/interpreter/interpreter.h"
#include "refold/secret.h"

#include <arpa/inet.h>
#include <string.h>

// Text is a row of strings. Those without quotes end at a space: `a b` is `"a" "b"`.
static const char *quoted(rf_arena *arena, const char *text) {
    rf_buf out = {.arena = arena};
    while (*(text += strspn(text, " "))) {
        char end = *text == '"' ? *text++ : ' ';
        rf_buf_str(&out, out.size ? " \"" : "\"");
        for (; *text && *text != end; text++) {
            if (*text == '\\' && text[1])
                rf_buf_char(&out, *text++);
            else if (*text == '\\' || *text == '"')
                rf_buf_char(&out, '\\');
            rf_buf_char(&out, *text);
        }
        rf_buf_char(&out, '"');
        text += *text != '\0';
    }
    return rf_buf_text(&out);
}

static const char *normal_datum(rf_arena *arena, const char *type, const char *text) {
    static const char *const caseless[] = {"CNAME", "DS", "MX", "NS", "PTR", "SRV"};
    struct in6_addr address;
    char spelled[INET6_ADDRSTRLEN];
    if (rf_has_sealed(text))
        return text;
    if (rf_eq(type, "TXT") || rf_eq(type, "SPF"))
        return quoted(arena, text);
    if (rf_eq(type, "AAAA") && inet_pton(AF_INET6, text, &address) == 1)
        return rf_strdup(arena, inet_ntop(AF_INET6, &address, spelled, sizeof spelled));
    for (size_t i = 0; i < RF_COUNT(caseless); i++)
        if (rf_eq(type, caseless[i]))
            return rf_lower(arena, text);
    return text;
}

// Respells the strings of every `rrdatas`, also those in a routing policy.
static const rf_value *respelled(rf_arena *arena, const char *type, const rf_value *value,
                                 bool is_data) {
    if (is_data && rf_str(value))
        return rf_string(arena, normal_datum(arena, type, rf_str(value)));
    if (!rf_count(value))
        return value;
    rf_value *copy = rf_edit(arena, value);
    for (rf_entry *each = copy->entries; each < copy->entries + copy->count; each++)
        each->value = respelled(arena, type, each->value, is_data || rf_eq(each->key, "rrdatas"));
    return copy;
}

static void respell(rf_arena *arena, rf_value *fields) {
    *fields = *rf_edit(arena, respelled(arena, rf_get_str(fields, "type"), fields, false));
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    (void)item;
    respell(op->arena, fields);
    return true;
}

// One change deletes the set as it was read and adds the new one, so the name never goes missing.
static bool update(rf_operation *op, const rf_value *item) {
    rf_arena *arena = op->arena;
    const rf_value *given =
        rf_op_send_fields(op, rf_object(arena), op->variables, RF_IN_CREATE, NULL);
    rf_value *wanted = rf_edit(arena, item);
    rf_set(arena, wanted, "signatureRrdatas", NULL);
    if (rf_get(given, "ttl"))
        rf_set(arena, wanted, "ttl", rf_get(given, "ttl"));
    const char *data = rf_count(rf_get(given, "routingPolicy")) ? "routingPolicy" : "rrdatas";
    if (rf_count(rf_get(given, data))) {
        rf_set(arena, wanted, "rrdatas", NULL);
        rf_set(arena, wanted, "routingPolicy", NULL);
        rf_set(arena, wanted, data, rf_get(given, data));
    } else if (rf_get(given, "rrdatas") || rf_get(given, "routingPolicy")) {
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "a record set can't be empty; give rrdatas or a routingPolicy");
    }
    rf_set(arena, op->variables, "wanted", wanted);
    const rf_value *params =
        rf_op_params(op, "{'project': '$project', 'managedZone': '$managedZone',"
                         " 'body': {'deletions': ['$item'], 'additions': ['$wanted']}}");
    return rf_op_step_on_part(op, "dns.changes.create", params, true);
}

static bool remove_records(rf_operation *op, const rf_value *item) {
    (void)item;
    const char *type = rf_op_text(op, "type");
    if (!rf_eq(type, "NS") && !rf_eq(type, "SOA"))
        return rf_op_delete(op);
    const rf_value *zone =
        rf_op_read(op, "dns.managedZones.get",
                   rf_op_params(op, "{'project': '$project', 'managedZone': '$managedZone'}"));
    bool at_apex = rf_eq(rf_get_str(zone, "dnsName"), rf_op_text(op, "name"));
    return zone && (at_apex ? rf_op_keep(op) : rf_op_delete(op));
}

const rf_hooks rf_gcp_record_set_hooks = {.name = "record_set",
                                          .calls = "dns.changes.create dns.managedZones.get",
                                          .skips_read = true,
                                          .describe = describe,
                                          .update = update,
                                          .remove = remove_records};

const rf_rules rf_gcp_record_set_rules = {.name = "gcp.RecordSet", .tidy = respell};
