// One event codec that a whole test program shares.
#ifndef TEST_SHARED_CODEC_H
#define TEST_SHARED_CODEC_H

#include "refold/codec.h"

// One codec for a whole fuzz run. It is freed at exit, because LeakSanitizer reports the values
// inside a live codec as lost.
rf_codec *shared_codec(void);

#endif
