// A token bucket that slows down when the cloud throttles. Pure: the time is handed in.
#ifndef ADAPTERS_CLOUD_BUCKET_H
#define ADAPTERS_CLOUD_BUCKET_H

#include "refold/text.h"

typedef struct {
    double burst, rate; // the whole budget: calls at once, and calls a second
    double share;       // this worker's fraction of the budget
    double pace;        // the fraction of that share in use; throttling lowers it
    double tokens;      // below zero: a debt
    int64_t at, slowed_at;
} rf_bucket;

rf_bucket rf_bucket_full(double burst, double rate, double share, int64_t now);
// How long until a call may go; 0 for now. A background call leaves a quarter of the burst to
// others.
int64_t rf_bucket_wait(rf_bucket *bucket, bool background, int64_t now);
// Takes tokens whether or not they are there. A negative count gives them back.
void rf_bucket_take(rf_bucket *bucket, int count, int64_t now);
// Empties the bucket and halves its pace, which then grows back with time.
void rf_bucket_slow(rf_bucket *bucket, int64_t now);

#endif
