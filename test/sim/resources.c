// Chooses the resources of a run, and the edits that users make to their manifests.
#include "test/sim/sim.h"

#include <stdlib.h>
#include <string.h>

enum { SPOT, SHAPE, PARENT, PEER, LABEL, ALLOWANCES, VALUES, CAUTION };

// In these tables each string is a set of resources, and each letter is a kind. A parent comes
// before its children.
static const char letters[] = "NZARSIKVHLG"; // in the order of sim_kind
static const char *const resource_sets[] = {
    "N",   "V",    "S",    "SS",    "NZ",   "NZ",   "NZZ",  "NNZ",   "NA",  "NAR",
    "NZA", "NARR", "SI",   "SII",   "SII",  "SSI",  "NSI",  "NNSI",  "SK",  "NV",
    "NZZ", "SS",   "SIII", "NZARR", "SSII", "SSS",  "NAR",  "NNZZA", "SG",  "SG",
    "SIG", "SSG",  "NZH",  "NZH",   "NZZH", "NZHL", "NZHL", "NL",    "NNL",
};
static const char *const compositions[] = {"S",  "S",  "V",  "SV", "SS",  "SG",
                                           "SG", "SI", "NZ", "NV", "SIG", "NZH"};

// A random slot of the kind. An entry gets another entry, since entries refer only to each other.
static sim_slot *any_of(const sim_slot *slot, sim_kind kind) {
    sim_slot *all = slot->role == ENTRY ? sim.entries : sim.slots, *chosen = NULL;
    int count = 0;
    for (int i = 0; i < (slot->role == ENTRY ? sim.entry_count : sim.plain_count); i++)
        if (all[i].kind == kind && (!slot->team || all[i].team == slot->team) &&
            sim_pick(++count) == 0)
            chosen = &all[i];
    return chosen;
}

static void edit_caution(sim_slot *slot) {
    sim_spec *spec = &slot->spec;
    int roll = sim_pick(100);
    if (roll < 45)
        spec->protects ^= true;
    else if (roll < 60)
        spec->pauses ^= true;
    else if (roll < 70 && slot->role == CLAIM)
        spec->orphans ^= true;
    else if (roll < 70 || slot->role != PLAIN)
        spec->locks ^= true;
    else
        spec->policy = (sim_policy)sim_pick(SIM_POLICIES);
}

static void edit_values(sim_spec *spec) {
    int *choices[] = {&spec->size, &spec->extra, &spec->tag, &spec->content};
    for (size_t i = 0; i < RF_COUNT(choices); i++)
        *choices[i] = sim_chance(60) ? sim_pick(3) : *choices[i];
    spec->weak = sim_chance(30);
    spec->locks = sim_chance(20);
}

static void edit(sim_slot *slot, int what) {
    sim_spec *spec = &slot->spec;
    bool plain = slot->role == PLAIN;
    switch (what) {
    case SPOT:
        spec->spot = !plain           ? sim_pick(SIM_FIRST_SHARED)
                     : sim_chance(50) ? SIM_FIRST_SHARED + sim_chance(30)
                                      : sim_pick(SIM_SPOTS);
        break;
    case SHAPE:
        spec->shape ^= 1;
        break;
    case PARENT:
        spec->parent = slot->role == CLAIM ? NULL : any_of(slot, sim_parent_kind(slot->kind));
        spec->selects = plain && sim_chance(30);
        break;
    case PEER:
        spec->peer =
            plain && sim_has(slot->kind, "peer") && sim_chance(70) ? any_of(slot, ZONE) : NULL;
        spec->flows = plain && slot->kind == ITEM && sim_chance(50);
        break;
    case LABEL:
        spec->label = sim_chance(30);
        break;
    case ALLOWANCES:
        spec->allows_replace = sim_chance(plain ? 35 : 15);
        spec->allows_delete = sim_chance(15);
        if (sim.has.teams && sim_chance(60)) // so that most requests are the team's own
            spec->allows_replace = spec->allows_delete = false;
        spec->orphans = !spec->parent && sim_chance(15);
        break;
    case VALUES:
        edit_values(spec);
        break;
    default:
        edit_caution(slot);
    }
}

static bool is_last_entry(const sim_slot *entry) {
    SIM_EACH_ENTRY(other)
    if (other != entry && !other->spec.dropped)
        return false;
    return true;
}

void sim_edit(sim_slot *slot) {
    static const int mix[] = {SPOT,  SPOT,       SHAPE,  SHAPE,  PARENT, PEER,
                              LABEL, ALLOWANCES, VALUES, VALUES, VALUES, VALUES};
    if (sim.has.revisions && slot->role == ENTRY) {
        sim.composition.spec.edition++;
        sim.composition.spec.is_beta = sim_chance(50);
    }
    if (sim.has.revisions && slot->role == CLAIM && sim_chance(40)) {
        slot->spec.follows = (sim_following)sim_pick(SIM_FOLLOWINGS);
    } else if (slot->role == ENTRY && sim_chance(50)) {
        bool renames = !slot->spec.dropped && (is_last_entry(slot) || sim_chance(40));
        slot->spec.version += renames;
        slot->spec.dropped ^= !renames;
    } else if (sim_chance(sim.caution)) {
        edit(slot, CAUTION);
    } else if (slot->role == CLAIM) {
        edit(slot, sim_chance(30) ? ALLOWANCES : VALUES);
    } else {
        edit(slot, mix[sim_pick(RF_COUNT(mix))]);
    }
}

void sim_make_typo(sim_slot *slot) {
    edit(slot, sim_pick(PARENT + 1));
}

static void enrol(sim_slot *slot, sim_role role, const char *key) {
    slot->role = role;
    slot->key = rf_strdup(sim.arena, key);
    slot->name = strrchr(slot->key, '/') + 1;
    rf_map_put(&sim.slots_by_key, slot->key, slot);
}

static void draw_spec(sim_slot *slot) {
    for (int what = SPOT; what <= VALUES; what++)
        edit(slot, what);
    if (sim_chance(sim.caution))
        edit(slot, CAUTION);
    slot->spec.pauses = false;
}

static sim_kind kind_for(char letter) {
    return (sim_kind)(strchr(letters, letter) - letters);
}

static void add_plain(const char *set) {
    for (; *set; set++) {
        sim_slot *slot = &sim.slots[sim.plain_count];
        const char *name = rf_format(sim.arena, "%c%d", *set - 'A' + 'a', sim.plain_count++);
        slot->kind = kind_for(*set);
        const sim_slot *parent = sim.has.teams ? any_of(slot, sim_parent_kind(slot->kind)) : NULL;
        slot->team = parent ? parent->team : sim.has.teams ? sim_any_team() : NULL;
        enrol(
            slot, PLAIN,
            rf_resource_key(sim.arena, sim.setup.kinds[slot->kind], sim_namespace_of(slot), name));
        draw_spec(slot);
    }
    sim.slot_count = sim.plain_count;
}

static void add_family(const char *set) {
    enrol(&sim.xrd, XRD, SIM_XRD_KEY);
    enrol(&sim.composition, COMPOSITION, SIM_COMPOSITION_KEY);
    sim.passes_policy = sim_chance(50);
    for (; *set; set++) {
        sim_slot *entry = &sim.entries[sim.entry_count];
        *entry =
            (sim_slot){ENTRY, kind_for(*set), .name = rf_format(sim.arena, "e%d", sim.entry_count)};
        sim.entry_count++;
        draw_spec(entry);
    }
    sim.claim_count = sim_chance(25) ? SIM_CLAIMS : 1;
    SIM_EACH_CLAIM(claim) {
        enrol(claim, CLAIM,
              rf_format(sim.arena, "app.sim.example.org/default/c%d", (int)(claim - sim.claims)));
        draw_spec(claim);
        if (sim.has.revisions)
            claim->spec.follows = (sim_following)sim_pick(SIM_FOLLOWINGS);
    }
}

static void add_usage(void) {
    sim_spec *spec = &sim.usage.spec;
    enrol(&sim.usage, USAGE, "clusterusage.protection.crossplane.io/keep");
    spec->parent = &sim.slots[sim_pick(sim.plain_count)];
    spec->peer = &sim.slots[sim_pick(sim.plain_count)];
    spec->peer = spec->peer == spec->parent ? NULL : spec->peer;
}

void sim_choose_resources(void) {
    sim.slots = RF_NEW(sim.arena, sim_slot, SIM_SLOTS);
    sim.caution = sim_chance(40) ? (int)sim_between(10, 50) : 0;
    if (sim.has.function || sim.has.revisions || (!sim.has.usage && sim_chance(20)))
        add_family(compositions[sim_pick(RF_COUNT(compositions))]);
    else
        add_plain(sim_chance(1) ? "NNZZZAARRSSIIIKVHLG"
                                : resource_sets[sim_pick(RF_COUNT(resource_sets))]);
    if (sim.has.usage)
        add_usage();
}

sim_slot *sim_slot_of(const char *key) {
    return rf_blank(key) ? NULL : rf_map_get(&sim.slots_by_key, key);
}

sim_slot *sim_slot_for(const rf_event *event) {
    sim_slot *slot = sim_slot_of(event->resource);
    if (event->type != RF_APPLIED || (slot && slot->role != COMPOSED) ||
        rf_starts(event->resource, RF_TEAM_ID))
        return slot;
    const rf_value *metadata = rf_get(rf_json_read(sim.arena, event->applied.manifest), "metadata");
    const rf_value *labels = rf_get(metadata, "labels");
    const char *entry = rf_get_str(labels, "entry");
    int family = rf_get_str(labels, "crossplane.io/claim-name")[1] - '0';
    if (sim.slot_count == SIM_SLOTS) {
        sim_fail("G7: composites make resources without end");
        return NULL;
    }
    if (!slot)
        slot = entry ? &sim.slots[sim.slot_count++] : &sim.composites[family];
    enrol(slot, entry ? COMPOSED : COMPOSITE, event->resource);
    slot->claim = &sim.claims[family];
    if (entry) {
        slot->composite = &sim.composites[family];
        slot->entry = &sim.entries[entry[1] - '0'];
        slot->kind = slot->entry->kind;
        const char *name =
            rf_str(rf_at(metadata, "annotations[crossplane.io/composition-resource-name]"));
        slot->version = (int)strtol(strchr(name, 'v') + 1, NULL, 10);
    }
    return slot;
}
