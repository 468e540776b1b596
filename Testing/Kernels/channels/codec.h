/* A stand-in for a host's JSON library. Its text is no JSON, but holds the same tree. */
#ifndef FTEN_TESTING_CHANNELS_CODEC_H
#define FTEN_TESTING_CHANNELS_CODEC_H

#include "fieldtensor/json.h"

extern const ften_json_codec plain_codec;

#endif
