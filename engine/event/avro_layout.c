// Works out each event schema's layout in rf_event, and the schema's fingerprint.
#include "engine/event/avro_layout.h"

#include "refold/files.h"

#include <string.h>

// Where one field of a schema lies in memory.
typedef struct {
    const char *record, *name; // as the schemas spell them; a blank record is rf_event's header
    size_t offset, size;
    size_t count_offset, item_size;
} member;

// clang-format off
#define MEMBER(record, type, name, member) \
    {record, name, offsetof(type, member), sizeof(((type *)0)->member), 0, 0}
#define SAME(record, type, member) MEMBER(record, type, #member, member)
#define FIELD(record, name, member) MEMBER(#record, rf_event, #name, member)
#define LIST(record, name, member, count, item) \
    {#record, #name, offsetof(rf_event, member), sizeof(void *), offsetof(rf_event, count), sizeof(item)}

static const member members[] = {
    SAME("", rf_event, time), SAME("", rf_event, resource), SAME("", rf_event, source),
    MEMBER("", rf_event, "requestEnd", request_end), SAME("", rf_event, actor),
    MEMBER("", rf_event, "requestId", request_id), MEMBER("", rf_event, "sentFrom", sent_from),
    SAME("", rf_event, cause), SAME("", rf_event, worker), SAME("", rf_event, uid),
    SAME("", rf_event, team), SAME("", rf_event, basis), SAME("", rf_event, generation),
    MEMBER("", rf_event, "rollbackTo", rollback_to),
    LIST(, provenance, provenance, provenance_count, rf_provenance),

    FIELD(Created, logId, created.log_id), FIELD(Created, partitions, created.partitions),
    FIELD(Created, format, created.format),

    FIELD(Admitted, reread, admitted.reread), FIELD(Admitted, anchor, admitted.anchor.offset),
    FIELD(Admitted, anchorTime, admitted.anchor.time),
    LIST(Admitted, positions, admitted.positions, admitted.position_count, rf_position),
    LIST(Admitted, teams, admitted.teams, admitted.team_count, rf_team_position),

    FIELD(Swept, started, swept.started), FIELD(Swept, deadline, swept.deadline),
    FIELD(Swept, checked, swept.checked), FIELD(Swept, drifted, swept.drifted),
    FIELD(Swept, failed, swept.failed), FIELD(Swept, strays, swept.strays),
    LIST(Swept, positions, swept.positions, swept.position_count, rf_position),

    FIELD(Applied, manifest, applied.manifest), FIELD(Applied, fingerprint, applied.fingerprint),
    FIELD(Applied, protect, applied.protect), FIELD(Applied, adopt, applied.adopt),
    FIELD(Applied, sideEffect, applied.side_effect), FIELD(Applied, patch, applied.patch),

    FIELD(DeleteRequested, sideEffect, delete_requested.side_effect),

    FIELD(Rejected, refusal, rejected.refusal), FIELD(Rejected, reason, rejected.reason),

    FIELD(Claimed, claim, claimed.claim),

    FIELD(Released, claim, released.claim), FIELD(Released, claimedAt, released.claimed_at),

    FIELD(Responded, intent, responded.intent), FIELD(Responded, attempt, responded.attempt),
    FIELD(Responded, outcome, responded.outcome), FIELD(Responded, fault, responded.fault),
    FIELD(Responded, call, responded.call), FIELD(Responded, code, responded.code),
    FIELD(Responded, message, responded.message), FIELD(Responded, identity, responded.identity),
    FIELD(Responded, result, responded.result), FIELD(Responded, birth, responded.birth),

    FIELD(Intended, verb, intended.verb), FIELD(Intended, object, intended.object),
    FIELD(Intended, identity, intended.identity), FIELD(Intended, call, intended.call),
    FIELD(Intended, inputs, intended.inputs), FIELD(Intended, changes, intended.changes),
    FIELD(Intended, before, intended.before),
    LIST(Intended, uses, intended.uses, intended.use_count, rf_use),
    FIELD(Intended, replaces, intended.replaces), FIELD(Intended, reason, intended.reason),
    FIELD(Intended, deadline, intended.deadline), FIELD(Intended, nonce, intended.nonce),

    FIELD(Retried, intent, retried.intent), FIELD(Retried, deadline, retried.deadline),

    FIELD(Observed, object, observed.object), FIELD(Observed, intent, observed.intent),
    FIELD(Observed, identity, observed.identity), FIELD(Observed, sighting, observed.observation),
    FIELD(Observed, inputs, observed.inputs), FIELD(Observed, byNeighbours, observed.by_neighbours),
    FIELD(Observed, explained, observed.explained), FIELD(Observed, reflected, observed.reflected),
    FIELD(Observed, changedBy, observed.changed_by),

    FIELD(Held, reason, held.reason), FIELD(Held, message, held.message),
    FIELD(Held, needsPerson, held.needs_person), FIELD(Held, fingerprint, held.fingerprint),
    FIELD(Held, claim, held.claim), FIELD(Held, why, held.why), FIELD(Held, subject, held.subject),

    FIELD(Settled, object, settled.object), FIELD(Settled, identity, settled.identity),
    FIELD(Settled, inputs, settled.inputs),
    LIST(Settled, uses, settled.uses, settled.use_count, rf_use),

    FIELD(Adopted, origin, adopted.origin), FIELD(Adopted, identity, adopted.identity),
    FIELD(Adopted, sighting, adopted.observation), FIELD(Adopted, inputs, adopted.inputs),
    LIST(Adopted, uses, adopted.uses, adopted.use_count, rf_use),

    FIELD(Retired, object, retired.object), FIELD(Retired, changes, retired.changes),
    FIELD(Retired, reason, retired.reason), FIELD(Retired, claim, retired.claim),

    FIELD(Offered, object, offered.object), FIELD(Offered, heir, offered.heir),
    FIELD(Offered, claimedAt, offered.claimed_at),

    FIELD(Dropped, object, dropped.object), FIELD(Dropped, reason, dropped.reason),

    FIELD(Answered, inputs, answered.inputs), FIELD(Answered, revision, answered.revision),
    FIELD(Answered, answer, answered.answer), FIELD(Answered, sideEffect, answered.side_effect),
    FIELD(Answered, churn, answered.churn),

    FIELD(Confirmed, inputs, confirmed.inputs), FIELD(Confirmed, revision, confirmed.revision),

    SAME("Identity", rf_identity, config), SAME("Identity", rf_identity, account),
    SAME("Identity", rf_identity, region), SAME("Identity", rf_identity, key),
    SAME("Identity", rf_identity, id), SAME("Identity", rf_identity, locator),
    SAME("Marks", rf_owner_tags, log), SAME("Marks", rf_owner_tags, uid), SAME("Marks", rf_owner_tags, token),
    SAME("Sighting", rf_observation, presence), SAME("Sighting", rf_observation, fields),
    SAME("Sighting", rf_observation, birth), MEMBER("Sighting", rf_observation, "marks", owner_tags),
    SAME("Use", rf_use, field), SAME("Use", rf_use, resource), SAME("Use", rf_use, object),
    SAME("Use", rf_use, at), SAME("Use", rf_use, bond),
    SAME("Provenance", rf_provenance, cluster), SAME("Provenance", rf_provenance, uid),
    SAME("Provenance", rf_provenance, created), SAME("Provenance", rf_provenance, version),
    SAME("Provenance", rf_provenance, generation), SAME("Provenance", rf_provenance, approvals),
    SAME("Provenance", rf_provenance, metadata), SAME("Provenance", rf_provenance, spec),
    SAME("Provenance", rf_provenance, asks), SAME("Provenance", rf_provenance, terminating),
    SAME("Position", rf_position, partition), SAME("Position", rf_position, offset),
    SAME("Position", rf_position, digest),
    SAME("TeamPosition", rf_team_position, team), SAME("TeamPosition", rf_team_position, source),
    MEMBER("TeamPosition", rf_team_position, "last", last.offset),
    MEMBER("TeamPosition", rf_team_position, "lastTime", last.time),
    MEMBER("TeamPosition", rf_team_position, "before", before.offset),
    MEMBER("TeamPosition", rf_team_position, "beforeTime", before.time),
};
// clang-format on

static const struct {
    const char *name;
    size_t size; // the size of the C member that holds this type; 0 for any size
} types[] = {
    [RF_AVRO_STRING] = {"string", sizeof(char *)}, [RF_AVRO_LONG] = {"long", sizeof(int64_t)},
    [RF_AVRO_INT] = {"int", sizeof(int32_t)},      [RF_AVRO_BOOLEAN] = {"boolean", sizeof(bool)},
    [RF_AVRO_ENUM] = {"enum", sizeof(int)},        [RF_AVRO_RECORD] = {"record", 0},
    [RF_AVRO_ARRAY] = {"array", sizeof(void *)},
};

// One walk over a schema builds both the layout and Avro's parsing canonical form.
typedef struct {
    rf_arena *arena;
    const char *space, *event; // the namespace and the name of the schema
    rf_buf canonical;
    rf_error *err;
} builder;

static const member *find_member(const char *record, const char *name) {
    for (size_t i = 0; i < RF_COUNT(members); i++)
        if (strcmp(members[i].name, name) == 0 && strcmp(members[i].record, record) == 0)
            return &members[i];
    return NULL;
}

static bool find_type(const rf_value *schema, rf_avro_type *type) {
    const char *name = rf_is(schema, RF_STRING) ? rf_str(schema) : rf_get_str(schema, "type");
    for (*type = 0; *type < RF_COUNT(types); (*type)++)
        if (rf_eq(types[*type].name, name))
            return true;
    return false;
}

static bool lay_out_record(builder *p, const rf_value *schema, const char *record,
                           rf_avro_field *out);

static bool lay_out_type(builder *p, const rf_value *schema, rf_avro_field *field) {
    if (field->type == RF_AVRO_RECORD)
        return lay_out_record(p, schema, rf_get_str(schema, "name"), field);
    if (field->type == RF_AVRO_ARRAY) {
        const rf_value *items = rf_get(schema, "items");
        rf_buf_str(&p->canonical, "{\"type\":\"array\",\"items\":");
        bool laid_out = lay_out_record(p, items, rf_get_str(items, "name"), field);
        rf_buf_char(&p->canonical, '}');
        return laid_out;
    }
    field->symbols = rf_get(schema, "symbols");
    if (field->type == RF_AVRO_ENUM)
        rf_buf_format(&p->canonical, "{\"name\":\"%s.%s\",\"type\":\"enum\",\"symbols\":%s}",
                      p->space, rf_get_str(schema, "name"), rf_json(p->arena, field->symbols));
    else
        rf_buf_format(&p->canonical, "\"%s\"", types[field->type].name);
    return true;
}

static bool lay_out_field(builder *p, const rf_value *declared, const char *record,
                          rf_avro_field *field) {
    const rf_value *schema = rf_get(declared, "type");
    const char *name = rf_get_str(declared, "name");
    const member *home = find_member(record, name);
    home = home || !rf_eq(record, p->event) ? home : find_member("", name);
    if (!home || !find_type(schema, &field->type) ||
        (types[field->type].size && types[field->type].size != home->size))
        return rf_fail(p->err, RF_FATAL, "rf_event has no member that fits '%s'", name);
    field->name = home->name; // static, so it outlives the layout
    field->offset = home->offset;
    field->count_offset = home->count_offset;
    field->item_size = home->item_size;
    field->is_json = rf_true(rf_get(declared, "json"));
    field->is_time = rf_eq(rf_get_str(schema, "logicalType"), "timestamp-millis");
    rf_buf_format(&p->canonical, "{\"name\":\"%s\",\"type\":", field->name);
    bool laid_out = lay_out_type(p, schema, field);
    rf_buf_char(&p->canonical, '}');
    return laid_out;
}

static bool lay_out_record(builder *p, const rf_value *schema, const char *record,
                           rf_avro_field *out) {
    const rf_value *declared = rf_get(schema, "fields");
    rf_avro_field *fields = RF_NEW(p->arena, rf_avro_field, rf_count(declared));
    out->fields = fields;
    out->field_count = rf_count(declared);
    rf_buf_format(&p->canonical, "{\"name\":\"%s.%s\",\"type\":\"record\",\"fields\":[", p->space,
                  rf_get_str(schema, "name"));
    for (size_t i = 0; i < out->field_count; i++) {
        rf_buf_str(&p->canonical, i ? "," : "");
        if (!lay_out_field(p, rf_item(declared, i), record, &fields[i]))
            return false;
    }
    rf_buf_str(&p->canonical, "]}");
    return true;
}

static uint64_t crc64_avro(const char *text) {
    const uint64_t empty = UINT64_C(0xC15D213AA4D7A795);
    uint64_t crc = empty;
    for (; *text; text++) {
        crc ^= (unsigned char)*text;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (empty & -(crc & 1));
    }
    return crc;
}

// The schemas that a later version has replaced. Events in them are only read or copied.
static const struct {
    rf_event_type type;
    int32_t version;
} older[] = {{RF_ADMITTED, 1},         {RF_APPROVED, 1}, {RF_REJECTED, 1}, {RF_APPLIED, 1},
             {RF_DELETE_REQUESTED, 1}, {RF_HELD, 1},     {RF_OBSERVED, 1}, {RF_SWEPT, 1},
             {RF_RESPONDED, 1}};
_Static_assert(RF_COUNT(older) == RF_OLDER_SCHEMAS, "RF_OLDER_SCHEMAS counts this table");

size_t rf_schema_number(const rf_event *event) {
    for (size_t i = 0; event->version && i < RF_COUNT(older); i++)
        if (older[i].type == event->type && older[i].version == event->version)
            return RF_EVENT_TYPES + i;
    return event->type;
}

static int32_t newest_version(rf_event_type type) {
    int32_t version = 1;
    for (size_t i = 0; i < RF_COUNT(older); i++)
        version += older[i].type == type;
    return version;
}

const rf_avro_layout *rf_avro_layout_for(rf_arena *arena, size_t number, rf_error *err) {
    bool is_older = number >= RF_EVENT_TYPES;
    rf_event_type type = is_older ? older[number - RF_EVENT_TYPES].type : (rf_event_type)number;
    rf_avro_layout *layout = RF_NEW(arena, rf_avro_layout, 1);
    layout->type = type;
    layout->version = is_older ? older[number - RF_EVENT_TYPES].version : 0;
    const char *path = rf_format(arena, "events/%s.v%d.avsc", rf_event_name(type),
                                 is_older ? layout->version : newest_version(type));
    layout->schema = rf_file_find(path);
    layout->record = (rf_avro_field){.name = rf_event_name(type), .type = RF_AVRO_RECORD};
    const rf_value *schema = rf_json_parse(arena, layout->schema, err);
    builder p = {
        arena, rf_get_str(schema, "namespace"), rf_event_name(type), {.arena = arena}, err};
    if (!schema || !lay_out_record(&p, schema, p.event, &layout->record)) {
        rf_fail(err, RF_FATAL, "schemas/%s: %s", path, err->text);
        return NULL;
    }
    layout->fingerprint = crc64_avro(rf_buf_text(&p.canonical));
    return layout;
}
