// Refills and drains a token bucket, and adapts its rate to throttling.
#include "adapters/cloud/bucket.h"

enum {
    SLOWEST = 16,              // the pace never falls below 1/SLOWEST
    RECOVERY = 30 * RF_SECOND, // the time for the pace to grow from 0 to 1
    SAME_BURST = RF_SECOND,    // throttled replies this close together count as one
};

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

static double capacity(const rf_bucket *bucket) {
    return most(1, bucket->burst * bucket->share * bucket->pace);
}

static double per_millisecond(const rf_bucket *bucket) {
    return bucket->rate * bucket->share * bucket->pace / RF_SECOND;
}

// If the clock was set back, the bucket neither gains nor loses tokens.
static void refill(rf_bucket *bucket, int64_t now) {
    double passed = most(0, (double)(now - bucket->at)), gained = passed * per_millisecond(bucket);
    bucket->at = now;
    bucket->pace = least(1, bucket->pace + passed / RECOVERY);
    bucket->tokens = least(capacity(bucket), bucket->tokens + gained);
}

rf_bucket rf_bucket_full(double burst, double rate, double share, int64_t now) {
    return (rf_bucket){burst, rate, share, 1, most(1, burst), now, now - SAME_BURST};
}

int64_t rf_bucket_wait(rf_bucket *bucket, bool background, int64_t now) {
    refill(bucket, now);
    double lacking = 1 + (background ? (capacity(bucket) - 1) / 4 : 0) - bucket->tokens;
    return lacking <= 0 ? 0 : 1 + (int64_t)(lacking / per_millisecond(bucket));
}

void rf_bucket_take(rf_bucket *bucket, int count, int64_t now) {
    refill(bucket, now);
    bucket->tokens = most(-capacity(bucket), bucket->tokens - count);
}

void rf_bucket_slow(rf_bucket *bucket, int64_t now) {
    refill(bucket, now);
    bucket->tokens = least(0, bucket->tokens);
    if (now >= bucket->slowed_at && now < bucket->slowed_at + SAME_BURST)
        return;
    bucket->slowed_at = now;
    bucket->pace = most(1.0 / SLOWEST, bucket->pace / 2);
}
