#include "corpus.h"

#define EDGE FTEN_BORDER_EDGE
#define PERIODIC FTEN_BORDER_PERIODIC
#define MIRROR FTEN_BORDER_MIRROR
#define ZERO FTEN_BORDER_ZERO

const corpus_program corpus_programs[] = {
#include "corpus_families.inc"
};

const int corpus_program_count = sizeof corpus_programs / sizeof *corpus_programs;
