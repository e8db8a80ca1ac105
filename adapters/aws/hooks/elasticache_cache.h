// What ElastiCache's cache clusters and replication groups share.
#ifndef ADAPTERS_AWS_HOOKS_ELASTICACHE_CACHE_H
#define ADAPTERS_AWS_HOOKS_ELASTICACHE_CACHE_H

#include "adapters/aws/hooks/hooks.h"

// Adds to atProvider the settings that both kinds have. `node` is the cache cluster: the item
// itself, or a member of the replication group. It may be NULL.
void rf_cache_describe(rf_operation *op, const rf_value *item, const rf_value *node,
                       rf_value *fields);
// Puts a write's log destinations in the API's form, and turns off the logs that it omits.
void rf_cache_amend_logs(rf_operation *op, rf_value *params);
// The ids at `path` in the entries, without the `kept` lowest.
const rf_value *rf_cache_surplus(rf_arena *arena, const rf_value *entries, const char *path,
                                 size_t kept);

#endif
