// The names of all the kinds of Crossplane's AWS and GCP providers ("upstream"), so that an error
// can tell a kind that refold doesn't support yet from a kind that doesn't exist. These functions
// read the whole list in schemas/upstream/ each time, so they are for error paths only.
#ifndef ENGINE_CATALOG_UPSTREAM_H
#define ENGINE_CATALOG_UPSTREAM_H

#include "refold/kind.h"

#define RF_NOT_SUPPORTED_YET "upstream has this kind, and refold doesn't support it yet"
#define RF_NO_SUCH_KIND "there is no such kind, here or upstream"

// Includes the kinds that refold supports. Groups are the cluster-scoped ones. The last entry has
// a NULL name.
const rf_kind_name *rf_upstream_kinds(rf_arena *arena);
// The entry with that id, such as "cluster.rds.aws.upbound.io", or NULL.
const rf_kind_name *rf_upstream_kind(rf_arena *arena, const char *id);

// The group under which the list would have a kind of this group: rds.aws.upbound.io for
// rds.aws.m.upbound.io. NULL for a group that the list doesn't cover. This one is cheap.
const char *rf_upstream_group(rf_arena *arena, const char *group);
// For a kind that refold lacks, in a group that the list covers: its fields that can name one of
// refold's kinds, at whatever depth, as the members of one object.
rf_field rf_upstream_references(rf_arena *arena, const char *group, const char *kind);

// The names of the kinds in that API group that are Crossplane's packages or their settings. The
// list is empty for most groups, and for NULL. This one is cheap.
const rf_value *rf_package_kinds(rf_arena *arena, const char *api_version);

// Says why a command line's NAME[.VERSION][.GROUP] names none of the catalogue's kinds, and what
// may have been meant.
const char *rf_advice_on_kind_word(rf_arena *arena, const rf_catalog *catalog, const char *word);

#endif
