// The model's kinds. A field has the same name and meaning in each kind that has it.
#include "test/sim/sim.h"

#include "refold/files.h"
#include "refold/manifest.h"

#define SIZED_KIND(name, rest, size)                                                               \
    "{kind: " name ", plural: " name "s, group: model.sim.upbound.io, versions: [v1], "            \
    "global: true, " rest "size: {update: size" size "}}}"
#define KIND(name, rest) SIZED_KIND(name, rest, "")
#define HAS_USERS "calls: {delete: {users: true}}, "
#define PARENT(kind) "parent: {immutable: true, ref: {to: model." kind ", pins: true}}, "
#define SHAPE "shape: {immutable: true}, "
#define SPOT "spot: {immutable: true}, "
#define TAGS "tags: {type: map, of: string, means: tags, update: tags}, "
#define LISTED "naming: cloud, tagging: always, listable: true, "

static const struct {
    sim_kind parent;
    const char *text;
} kinds[SIM_KINDS] = {
    // Like a VPC.
    [NET] = {SIM_KINDS,
             KIND("Net", LISTED "repeat: tag, disposable: true, fields: {" SHAPE TAGS
                                "extra: {update: extra, afterCreate: true, reset: x0}, ")},
    // Like a subnet.
    [ZONE] = {NET,
              KIND("Zone", LISTED HAS_USERS "repeat: key, key: [parent, spot], overlap: [spot], "
                                            "disposable: true, fields: {" PARENT("Net") SHAPE TAGS
                   "spot: {immutable: true, means: cidr}, ")},
    // Like a network ACL.
    [ACL] = {NET, KIND("Acl", LISTED "repeat: token, disposable: true, fields: {" PARENT("Net")
                                  SHAPE TAGS "peer: {update: peer, afterCreate: true, reset: '', "
                                             "ref: {to: model.Zone}}, ")},
    // Like a network ACL's entries, which carry no tags.
    [RULE] = {ACL, KIND("Rule", "naming: key, repeat: key, key: [parent, spot], disposable: true, "
                                "fields: {" PARENT("Acl") SHAPE SPOT)},
    // Like a bucket.
    [STORE] = {SIM_KINDS,
               KIND("Store", "naming: user, repeat: key, key: [_name], tagging: always, " HAS_USERS
                             "stakes: {holds: its items}, fields: {" SHAPE TAGS)},
    // Like an object in a bucket.
    [ITEM] = {STORE, KIND("Item", "naming: key, repeat: key, key: [parent, spot], tagging: always, "
                                  "disposable: true, fields: {" PARENT("Store") SPOT TAGS
                          "content: {update: content, writeOnly: true}, ")},
    // Like an access key.
    [KEY] = {STORE, KIND("Key", "naming: cloud, repeat: list, fields: {" PARENT("Store") SHAPE)},
    // Like a KMS key.
    [VAULT] = {SIM_KINDS,
               KIND("Vault", LISTED "repeat: tag, stakes: {holds: its key}, fields: {" SHAPE TAGS
                                    "lock: {type: boolean, update: lock, reset: false, "
                                    "blocksDelete: true, guards: its lock}, ")},
    // Like an instance, whose peer is its security group.
    [HOST] = {ZONE, SIZED_KIND("Host",
                               LISTED "repeat: token, stakes: {holds: its disks}, fields: {" PARENT(
                                   "Zone") SHAPE TAGS "peer: {update: peer, reset: '', guards: its "
                                                      "peer, ref: {to: model.Zone, pins: true}}, ",
                               ", interrupts: stops the host")},
    // Like an internet gateway.
    [LINK] = {NET, KIND("Link",
                        LISTED "repeat: tag, disposable: true, fields: {" TAGS
                               "parent: {update: parent, afterCreate: true, reset: '', interrupts: "
                               "moves the link, ref: {to: model.Net, pins: true}}, ")},
    // Like a bucket's public access block.
    [GUARD] = {STORE, KIND("Guard", "naming: key, repeat: key, key: [parent], disposable: true, "
                                    "stakes: {guards: the store, partOf: parent}, fields: {parent: "
                                    "{immutable: true, ref: {to: model.Store}}, "
                                    "level: {update: level, guards: its level, weak: [weak]}, ")},
};

rf_catalog *sim_catalog(rf_error *err) {
    static const char *const local[] = {"local/CompositeResourceDefinition.yaml",
                                        "local/Composition.yaml", "local/ClusterUsage.yaml",
                                        "local/Team.yaml"};
    RF_SCRATCH(scratch);
    rf_kind_source sources[SIM_KINDS + RF_COUNT(local)];
    for (size_t i = 0; i < SIM_KINDS; i++)
        sources[i] = (rf_kind_source){__FILE__, rf_bytes_of(kinds[i].text)};
    for (size_t i = 0; i < RF_COUNT(local); i++)
        sources[SIM_KINDS + i] = (rf_kind_source){local[i], rf_file_find(local[i])};
    rf_catalog *catalog = rf_catalog_new(sources, RF_COUNT(sources), NULL, err);
    if (catalog) // a catalogue keeps traces of an XRD, so define it before the first seed too
        rf_catalog_define(catalog, SIM_XRD_KEY, rf_json(&scratch, sim_xrd(&scratch)), RF_NONE);
    return catalog;
}

void sim_forget_definitions(rf_catalog *catalog) {
    rf_catalog_define(catalog, SIM_XRD_KEY, NULL, RF_NONE);
    rf_catalog_define(catalog, SIM_COMPOSITION_KEY, NULL, RF_NONE); // and so its revisions
}

sim_kind sim_kind_of(const rf_kind *kind) {
    sim_kind found = NET;
    while (found < SIM_KINDS && !(kind && rf_eq(kind->name, sim.setup.kinds[found]->name)))
        found++;
    return found;
}

// Deliberately not read from the kinds, so that the checks don't rely on how the engine reads
// `stakes`.
bool sim_is_stateful(sim_kind kind) {
    return kind == STORE || kind == VAULT || kind == HOST;
}

sim_kind sim_parent_kind(sim_kind kind) {
    return kinds[kind].parent;
}

bool sim_has(sim_kind kind, const char *field) {
    return rf_field_named(&sim.setup.kinds[kind]->for_provider, field) != NULL;
}
