// How a manifest's tags and refold's owner tags share the cloud's limit on an object's tags. Pure.
#ifndef REFOLD_TAG_LIMIT_H
#define REFOLD_TAG_LIMIT_H

#include "refold/kind.h"

enum { RF_OWNER_TAG_COUNT = 3 };

// The name of the field that holds the object's own tags: `tags` on AWS, `labels` on GCP. A kind
// may have other maps of tags, such as `volumeTags`. NULL if the kind has no such field.
const char *rf_tags_field(const rf_kind *kind);
// How many tags an object can have: the call table's `tags.most`, or else the cloud's usual limit.
size_t rf_most_tags(const rf_kind *kind);
// Whether this key of a manifest's `tags` is written only where there is room. That is true of
// Crossplane's three tags, which an exported manifest has, if the owner tags wouldn't fit
// otherwise.
bool rf_tag_gives_way(const rf_kind *kind, const rf_value *tags, const char *key);
// Fails if the tags in `fields`, less those that give way, leave no room for the owner tags.
RF_MUST_CHECK bool rf_check_tag_count(const rf_kind *kind, const rf_value *fields,
                                      const char **field, rf_error *err);

#endif
