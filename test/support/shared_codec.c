// One event codec that a whole test program shares.
#include "test/support/shared_codec.h"

#include <stdlib.h>

static rf_codec *codec;

static void free_codec(void) {
    rf_codec_free(codec);
}

rf_codec *shared_codec(void) {
    rf_error err;
    if (codec)
        return codec;
    codec = rf_codec_new(&err);
    if (!codec || atexit(free_codec))
        abort();
    return codec;
}
