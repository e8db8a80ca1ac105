// A lease is a set of temporary AWS keys, kept between batches until they expire.
#ifndef ADAPTERS_AWS_LEASE_H
#define ADAPTERS_AWS_LEASE_H

#include "adapters/cloud/provider.h"
#include "refold/map.h"

typedef struct {
    rf_arena arena;       // holds `keys` and `account`; a renewal frees it
    const rf_value *keys; // NULL until the first sign-in
    const char *account;
    int64_t renew_at, usable_until;
    char name[65];
} rf_aws_lease;

// The lease for the session's credentials. Sets the session's `expired` and `stale`.
rf_aws_lease *rf_aws_lease_for(rf_map *leases, rf_session *session);
void rf_aws_lease_renew(rf_aws_lease *lease, const rf_value *keys, const char *account);
void rf_aws_leases_free(rf_map *leases);

#endif
