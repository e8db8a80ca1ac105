// Keeps temporary AWS credentials, and says when to renew them.
#include "adapters/aws/lease.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RENEW_EARLY (15 * RF_MINUTE)
#define RENEW_AGAIN (10 * RF_SECOND) // after a renewal that failed

static int64_t wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * RF_SECOND + now.tv_nsec / 1000000;
}

rf_aws_lease *rf_aws_lease_for(rf_map *leases, rf_session *session) {
    rf_aws_lease *lease = rf_map_get(leases, session->credentials);
    if (!lease) {
        lease = rf_heap_alloc(sizeof *lease);
        (void)snprintf(lease->name, sizeof lease->name, "%s", session->credentials);
        rf_map_put(leases, lease->name, lease);
    }
    int64_t now = wall_clock();
    session->expired = now >= lease->usable_until;
    session->stale = now >= lease->renew_at;
    if (session->stale)
        lease->renew_at = now + RENEW_AGAIN;
    return lease;
}

void rf_aws_lease_renew(rf_aws_lease *lease, const rf_value *keys, const char *account) {
    int64_t now = wall_clock(), end;
    const char *expiry = rf_get_str(keys, "Expiration");
    if (!expiry || !rf_time_parse(expiry, &end))
        end = now + RF_HOUR;
    // STS has just accepted the keys, so they last a while even if the local clock disagrees.
    int64_t life = end > now ? end - now : RF_MINUTE;
    rf_arena_free(&lease->arena);
    lease->keys = rf_copy(&lease->arena, keys);
    lease->account = rf_strdup(&lease->arena, account);
    lease->renew_at = now + life - (life / 2 < RENEW_EARLY ? life / 2 : RENEW_EARLY);
    lease->usable_until = now + life - (life / 8 < RF_MINUTE ? life / 8 : RF_MINUTE);
}

void rf_aws_leases_free(rf_map *leases) {
    size_t cursor = 0;
    for (rf_aws_lease *lease; (lease = rf_map_next(leases, &cursor));) {
        rf_arena_free(&lease->arena);
        free(lease);
    }
    rf_map_free(leases);
}
