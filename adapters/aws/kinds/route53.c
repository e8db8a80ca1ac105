// Route 53 zones and records.
#include "adapters/aws/kinds/code.h"
#include "refold/meaning.h"

#include <string.h>

enum { TAGS_PER_CALL = 10, BYTES_PER_BATCH = 15000, SETS_PER_PAGE = 300 };

// Route 53 gives ids as "/hostedzone/Z1".
static const char *bare_id(const char *id) {
    const char *slash = id ? strrchr(id, '/') : NULL;
    return slash ? slash + 1 : id;
}

// In lower case, without escapes or a final dot. Both kinds have a field `name` that means so.
static const char *plain_name(rf_operation *e, const rf_value *name) {
    const rf_field *field = rf_field_named(&e->kind->for_provider, "name");
    return rf_bytes_of(rf_str(rf_normal(e->arena, field, name))).data;
}

static const rf_value *change_of(rf_arena *arena, const char *action, const rf_value *set) {
    rf_value *change = rf_object(arena);
    rf_set_str(arena, change, "Action", action);
    rf_set(arena, change, "ResourceRecordSet", set);
    return change;
}

static bool change_records(rf_operation *e, const char *zone, const rf_value *changes, bool last) {
    const rf_value *params = rf_with(e->arena, NULL, "HostedZoneId", rf_string(e->arena, zone));
    return rf_op_step(e, "ChangeResourceRecordSets",
                      rf_with(e->arena, params, "ChangeBatch.Changes", changes), last);
}

static bool find_by_reference(rf_operation *e, const char **id) {
    const rf_value *listing = rf_op_read(e, "ListHostedZones", rf_object(e->arena));
    RF_EACH(zone, rf_get(listing, "HostedZones"))
        if (!*id && rf_eq(rf_get_str(zone->value, "CallerReference"), e->task->token))
            *id = bare_id(rf_get_str(zone->value, "Id"));
    return listing != NULL;
}

static bool seek_zones(rf_operation *e, const rf_value *tags, rf_value *ids) {
    const rf_value *listing = rf_op_read(e, "ListHostedZones", rf_object(e->arena));
    const char *name = plain_name(e, rf_op_var(e, "name"));
    RF_EACH(zone, rf_get(listing, "HostedZones")) {
        if (!rf_eq(plain_name(e, rf_get(zone->value, "Name")), name))
            continue;
        const rf_value *id = rf_string(e->arena, bare_id(rf_get_str(zone->value, "Id")));
        const rf_value *params = rf_op_params(e, "{'ResourceType': 'hostedzone'}");
        const rf_value *reply =
            rf_op_read(e, "ListTagsForResource", rf_with(e->arena, params, "ResourceId", id));
        if (!reply)
            return false;
        if (rf_op_carries(e, reply, tags))
            rf_push(e->arena, ids, id);
    }
    return listing != NULL;
}

static bool fetch_zone(rf_operation *e, const rf_value **item) {
    rf_arena *arena = e->arena;
    const char *id = rf_op_text(e, "id");
    bool searches = !id && e->task->type == RF_TASK_FIND && !rf_blank(e->task->token);
    if (searches && !find_by_reference(e, &id))
        return false;
    if (!id)
        return true;
    const rf_reply *reply =
        rf_op_try(e, "GetHostedZone", rf_with(arena, NULL, "Id", rf_string(arena, id)));
    if (!reply || reply->fault)
        return rf_op_missed(e, reply);
    rf_value *zone = rf_merge(arena, reply->value, rf_get(reply->value, "HostedZone"));
    rf_set_str(arena, zone, "Id", bare_id(rf_get_str(zone, "Id")));
    rf_set_str(arena, zone, "Name", plain_name(e, rf_get(zone, "Name")));
    rf_set_str(arena, zone, "DelegationSetId", bare_id(rf_str(rf_at(zone, "DelegationSet.Id"))));
    const char *recovery = rf_str(rf_at(zone, "Features.AcceleratedRecoveryStatus"));
    rf_set(arena, zone, "EnableAcceleratedRecovery",
           rf_bool(rf_starts(recovery, "ENABL") && !rf_ends(recovery, "FAILED")));
    *item = zone;
    return true;
}

// A zone is made without tags, so its caller reference is what ties it to the intent.
static bool describe_zone(rf_operation *e, const rf_value *item, rf_value *fields) {
    (void)fields;
    rf_owner_tags *owner_tags = &e->result->found.observation.owner_tags;
    if (e->task->type == RF_TASK_FIND && rf_blank(owner_tags->token) &&
        rf_eq(rf_get_str(item, "CallerReference"), e->task->token))
        owner_tags->token = e->task->token;
    return true;
}

static const rf_value *vpc_to_send(rf_operation *e, const rf_value *vpc) {
    const char *region = rf_get_str(vpc, "vpcRegion");
    rf_value *sent = rf_object(e->arena);
    rf_set(e->arena, sent, "VPCId", rf_get(vpc, "vpcId"));
    rf_set_str(e->arena, sent, "VPCRegion", rf_blank(region) ? rf_aws_region(e->job) : region);
    return sent;
}

// The create takes one VPC; the others follow as updates.
static bool amend_zone(rf_operation *e, rf_value *params) {
    const rf_value *vpc = rf_op_var(e, "vpc[0]");
    if (e->task->type != RF_TASK_CREATE || !vpc)
        return true;
    rf_set(e->arena, params, "VPC", vpc_to_send(e, vpc));
    rf_set(e->arena, params, "HostedZoneConfig",
           rf_merge(e->arena, rf_op_params(e, "{'PrivateZone': true, 'Comment': ''}"),
                    rf_get(params, "HostedZoneConfig")));
    return true;
}

static bool create_zone(rf_operation *e) {
    if (!rf_op_create(e))
        return false;
    e->result->found.id = bare_id(e->result->found.id);
    return true;
}

static rf_value *vpcs_missing(rf_arena *arena, const rf_value *these, const rf_value *from) {
    const rf_value *by_id = rf_group_by(arena, from, "VPCId");
    rf_value *missing = rf_list(arena);
    RF_EACH(vpc, these)
        if (!rf_get(by_id, rf_text_of(arena, rf_get(vpc->value, "VPCId"))))
            rf_push(arena, missing, vpc->value);
    return missing;
}

// Additions go first, since a private zone can't lose its last VPC.
static bool update_vpcs(rf_operation *e, const rf_value *item) {
    rf_value *wanted = rf_list(e->arena), *params = rf_op_params(e, "{'HostedZoneId': '$id'}");
    RF_EACH(vpc, rf_op_var(e, "vpc"))
        rf_push(e->arena, wanted, vpc_to_send(e, vpc->value));
    const rf_value *held = rf_get(item, "VPCs");
    if (!rf_count(held) != !rf_count(wanted))
        return rf_op_refuse(e, RF_FAULT_INVALID,
                            "a zone can't change between public and private: restore vpc, or "
                            "make another Zone");
    const rf_value *added = vpcs_missing(e->arena, wanted, held);
    const rf_value *removed = vpcs_missing(e->arena, held, wanted);
    size_t count = rf_count(added) + rf_count(removed);
    if (!params || !count)
        return params != NULL;
    rf_set(e->arena, params, "VPC", rf_item(rf_count(added) ? added : removed, 0));
    return rf_op_step(
        e, rf_count(added) ? "AssociateVPCWithHostedZone" : "DisassociateVPCFromHostedZone", params,
        count == 1);
}

static bool put_zone_tags(rf_operation *e, const rf_value *tags) {
    rf_arena *arena = e->arena;
    const rf_value *item = rf_op_complete(e, rf_op_var(e, "item"));
    rf_value *params = rf_op_params(e, "{'ResourceType': 'hostedzone', 'ResourceId': '$id'}");
    if (!item || !params)
        return false;
    const rf_value *held = rf_op_tags_of(e, item);
    rf_value *added = rf_object(arena), *removed = rf_list(arena);
    size_t count = 0;
    RF_EACH(tag, held)
        if (!rf_get(tags, tag->key) && count++ < TAGS_PER_CALL)
            rf_push(arena, removed, rf_string(arena, tag->key));
    RF_EACH(tag, tags)
        if (!rf_equal(tag->value, rf_get(held, tag->key)) && count++ < TAGS_PER_CALL &&
            !rf_count(removed))
            rf_set(arena, added, tag->key, tag->value);
    rf_set(arena, params, "RemoveTagKeys", rf_count(removed) ? removed : NULL);
    rf_set(arena, params, "AddTags", rf_count(added) ? rf_tag_list(arena, added) : NULL);
    return rf_op_step(e, "ChangeTagsForResource", params,
                      count == rf_count(added) + rf_count(removed));
}

static bool goes_with_zone(rf_operation *e, const rf_value *zone, const rf_value *set) {
    const char *type = rf_get_str(set, "Type");
    return rf_eq(plain_name(e, rf_get(set, "Name")), rf_get_str(zone, "Name")) &&
           (rf_eq(type, "NS") || rf_eq(type, "SOA"));
}

static const char *record_id(rf_arena *arena, const char *zone, const char *name, const char *type,
                             const char *set) {
    return rf_format(arena, "%s_%s_%s%s%s", zone, name, type, set ? "_" : "", set ? set : "");
}

// A manifest may give the name in full or relative to the zone, and its id follows suit.
static void add_record(rf_operation *e, const rf_value *zone, const rf_value *set) {
    rf_arena *arena = e->arena;
    const char *name = plain_name(e, rf_get(set, "Name")), *id = rf_op_text(e, "id");
    const char *type = rf_text_of(arena, rf_get(set, "Type"));
    const char *which = rf_get_str(set, "SetIdentifier");
    const char *suffix = rf_format(arena, ".%s", rf_get_str(zone, "Name"));
    size_t relative = rf_ends(name, suffix) ? strlen(name) - strlen(suffix) : 0;
    const char *what = rf_format(arena, "the %s record %s%s%s", type, name, which ? " for " : "",
                                 which ? which : "");
    rf_value *user = rf_op_add_user(e, what, record_id(arena, id, name, type, which), NULL);
    rf_set_str(arena, user, "alias",
               record_id(arena, id, rf_strndup(arena, name, relative), type, which));
}

static bool add_records(rf_operation *e, const rf_value *zone) {
    if (rf_true(rf_op_var(e, "forceDestroy")))
        return true;
    const rf_value *listing =
        rf_op_read(e, "ListResourceRecordSets", rf_op_params(e, "{'HostedZoneId': '$id'}"));
    RF_EACH(set, rf_get(listing, "ResourceRecordSets"))
        if (!goes_with_zone(e, zone, set->value))
            add_record(e, zone, set->value);
    return listing != NULL;
}

static bool remove_zone(rf_operation *e, const rf_value *item) {
    if (!rf_true(rf_op_var(e, "forceDestroy")))
        return rf_op_delete(e);
    const rf_value *page =
        rf_op_read_page(e, "ListResourceRecordSets", rf_op_params(e, "{'HostedZoneId': '$id'}"));
    if (!page)
        return false;
    rf_value *changes = rf_list(e->arena);
    size_t size = 0;
    RF_EACH(set, rf_get(page, "ResourceRecordSets")) {
        if (size > BYTES_PER_BATCH || goes_with_zone(e, item, set->value))
            continue;
        size += strlen(rf_json(e->arena, set->value));
        rf_push(e->arena, changes, change_of(e->arena, "DELETE", set->value));
    }
    return size ? change_records(e, rf_get_str(item, "Id"), changes, false) : rf_op_delete(e);
}

const rf_kind_code rf_zone_code = {.name = "route53.Zone",
                                   .fetch = fetch_zone,
                                   .seek = seek_zones,
                                   .describe = describe_zone,
                                   .amend = amend_zone,
                                   .create = create_zone,
                                   .update = update_vpcs,
                                   .put_tags = put_zone_tags,
                                   .remove = remove_zone,
                                   .users = add_records};

// Sets the variables fqdn, apex and recordId.
static void name_record(rf_operation *e, const rf_value *zone_name) {
    rf_arena *arena = e->arena;
    const char *zone = plain_name(e, zone_name), *name = plain_name(e, rf_op_var(e, "name"));
    const char *fqdn = name, *set = rf_op_text(e, "setIdentifier");
    if (rf_blank(name))
        fqdn = zone;
    else if (!rf_eq(name, zone) && !rf_ends(name, rf_format(arena, ".%s", zone)))
        fqdn = rf_format(arena, "%s.%s", name, zone);
    rf_set_str(arena, e->variables, "fqdn", fqdn);
    rf_set_str(arena, e->variables, "apex", zone);
    rf_set_str(arena, e->variables, "recordId",
               record_id(arena, rf_op_text(e, "zoneId"), name,
                         rf_text_of(arena, rf_op_var(e, "type")), set));
}

static const rf_value *find_set(rf_operation *e, const rf_value *sets) {
    RF_EACH(set, sets)
        if (rf_equal(rf_get(set->value, "Type"), rf_op_var(e, "type")) &&
            rf_eq(plain_name(e, rf_get(set->value, "Name")), rf_op_text(e, "fqdn")) &&
            rf_op_same(e, "setIdentifier", rf_get(set->value, "SetIdentifier"),
                       rf_op_var(e, "setIdentifier")))
            return set->value;
    return NULL;
}

// All the zone's sets, by their plain names. Empty if the listing fails.
static const rf_value *list_zone(rf_operation *e) {
    const char *memo = rf_format(e->arena, "zone %s", rf_op_text(e, "zoneId"));
    const rf_value *index = rf_job_memo(e->job, memo);
    if (index)
        return index;
    const rf_reply *listing =
        rf_op_try(e, "ListResourceRecordSets",
                  rf_op_params(e, "{'HostedZoneId': '$zoneId', 'MaxItems': '300'}"));
    if (!listing)
        return NULL;
    rf_arena *arena = rf_job_batch_arena(e->job);
    rf_value *sets = rf_list(e->arena);
    RF_EACH(set, rf_get(listing->value, "ResourceRecordSets")) {
        const char *name = rf_strdup(arena, plain_name(e, rf_get(set->value, "Name")));
        rf_push(e->arena, sets, rf_with(arena, set->value, "Name", rf_string(arena, name)));
    }
    index = rf_group_by(arena, sets, "Name");
    rf_job_set_memo(e->job, memo, index);
    return index;
}

// A sweep lists the zone once for all its records, unless they are a small part of a large zone.
static bool recall_record(rf_operation *e, const rf_value **items) {
    size_t peers = e->task->background ? rf_op_peers_alike(e, "zoneId") : 0;
    if (peers < 2)
        return true;
    const rf_reply *zone = rf_op_try(e, "GetHostedZone", rf_op_params(e, "{'Id': '$zoneId'}"));
    const rf_value *size = zone ? rf_at(zone->value, "HostedZone.ResourceRecordSetCount") : NULL;
    if (!size || rf_num(size) > (double)(SETS_PER_PAGE + peers * RF_MOST_LISTED_PER_PEER))
        return zone != NULL;
    name_record(e, rf_at(zone->value, "HostedZone.Name"));
    const rf_value *index = list_zone(e);
    *items = rf_get(index, rf_op_text(e, "fqdn"));
    return index != NULL;
}

static bool fetch_record(rf_operation *e, const rf_value **item) {
    if (rf_get(e->task->result, "kept"))
        return true;
    const rf_reply *reply = rf_op_try(e, "GetHostedZone", rf_op_params(e, "{'Id': '$zoneId'}"));
    if (!reply || reply->fault)
        return rf_op_missed(e, reply);
    name_record(e, rf_at(reply->value, "HostedZone.Name"));
    rf_value *params = rf_op_params(e, "{'HostedZoneId': '$zoneId', 'MaxItems': '300', "
                                       "'StartRecordName': '${fqdn}.', "
                                       "'StartRecordType': '$type'}");
    // The listing starts at the name and type, so one page holds all their sets.
    const rf_value *page = rf_op_read_page(e, "ListResourceRecordSets", params);
    *item = find_set(e, rf_get(page, "ResourceRecordSets"));
    if (!*item && rf_true(rf_get(page, "IsTruncated")) &&
        rf_eq(plain_name(e, rf_get(page, "NextRecordName")), rf_op_text(e, "fqdn")) &&
        rf_equal(rf_get(page, "NextRecordType"), rf_op_var(e, "type")))
        return rf_op_refuse(e, RF_FAULT_UNKNOWN,
                            "ListResourceRecordSets: the page ends before the record");
    return page != NULL;
}

// Manifests give text records without the outer quotes that Route 53 wants.
static bool is_text(const rf_operation *e) {
    return rf_eq(rf_op_text(e, "type"), "TXT") || rf_eq(rf_op_text(e, "type"), "SPF");
}

static bool describe_record(rf_operation *e, const rf_value *item, rf_value *fields) {
    rf_value *records = rf_list(e->arena);
    RF_EACH(record, rf_get(item, "ResourceRecords")) {
        rf_bytes text = rf_bytes_of(rf_get_str(record->value, "Value"));
        bool quoted = is_text(e) && text.size > 1 && *text.data == '"' && rf_ends(text.data, "\"");
        rf_push(e->arena, records,
                rf_string(e->arena,
                          quoted ? rf_strndup(e->arena, text.data + 1, text.size - 2) : text.data));
    }
    rf_set(e->arena, fields, "records", records);
    return true;
}

// The inputs as a record set. What they omit is as in `held`, since a write replaces the whole set.
static const rf_value *record_set(rf_operation *e, const rf_value *held) {
    rf_arena *arena = e->arena;
    const rf_value *given =
        rf_op_send_fields(e, rf_object(arena), e->task->inputs, "update", "set");
    rf_value *set = rf_edit(arena, held), *records = rf_list(arena);
    RF_EACH(member, given) {
        bool cleared = rf_is_zero(member->value) && !rf_is(member->value, RF_NUMBER);
        rf_set(arena, set, member->key, cleared ? NULL : member->value);
    }
    RF_EACH(record, rf_op_var(e, "records")) {
        const char *text = rf_text_of(arena, record->value);
        text = is_text(e) ? rf_format(arena, "\"%s\"", text) : text;
        rf_push(arena, records, rf_with(arena, NULL, "Value", rf_string(arena, text)));
    }
    if (rf_count(records)) {
        rf_set(arena, set, "ResourceRecords", records);
        rf_set(arena, set, "AliasTarget", NULL);
    } else if (rf_get(set, "AliasTarget")) {
        rf_set(arena, set, "ResourceRecords", NULL);
        rf_set(arena, set, "TTL", NULL);
    }
    rf_set(arena, set, "Name", rf_op_pick(e, NULL, "${fqdn}."));
    rf_set(arena, set, "Type", rf_op_var(e, "type"));
    rf_set(arena, set, "SetIdentifier", rf_op_var(e, "setIdentifier"));
    return set;
}

static bool change_record(rf_operation *e, const char *action, const rf_value *set) {
    rf_value *changes = rf_list(e->arena);
    rf_push(e->arena, changes, change_of(e->arena, action, set));
    return change_records(e, rf_op_text(e, "zoneId"), changes, true);
}

static bool create_record(rf_operation *e) {
    if (!rf_op_vacant(e))
        return false;
    if (!rf_op_var(e, "fqdn"))
        return rf_op_refuse(e, RF_FAULT_ABSENT, "the zone %s doesn't exist: correct zoneId",
                            rf_op_text(e, "zoneId"));
    if (!change_record(e, "CREATE", record_set(e, NULL)))
        return false;
    rf_op_identify(e, NULL, "$recordId", &e->result->found);
    return true;
}

static bool update_record(rf_operation *e, const rf_value *item) {
    return change_record(e, "UPSERT", record_set(e, item));
}

// The zone's own sets stay as they are. The result makes later reads count them as absent.
static bool remove_record(rf_operation *e, const rf_value *item) {
    if (goes_with_zone(e, rf_with(e->arena, NULL, "Name", rf_op_var(e, "apex")), item)) {
        e->result->result = "{\"kept\":true}";
        return true;
    }
    return change_record(e, "DELETE", item);
}

const rf_kind_code rf_record_code = {.name = "route53.Record",
                                     .fetch = fetch_record,
                                     .recall = recall_record,
                                     .choose = find_set,
                                     .describe = describe_record,
                                     .create = create_record,
                                     .update = update_record,
                                     .remove = remove_record};

static bool check_record(const rf_value *fields, const char **field, rf_error *err) {
    return rf_refuse_both(fields, "alias", "records", field, err) &&
           rf_refuse_both(fields, "alias", "ttl", field, err);
}

const rf_rules rf_record_rules = {.name = "route53.Record", .check = check_record};
