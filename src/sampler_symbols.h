// Names native frames from their libraries' files, after the run.
#ifndef PROFTREE_SAMPLER_SYMBOLS_H
#define PROFTREE_SAMPLER_SYMBOLS_H

#include "core_native.h"

// Fills in `names` and `place_name`. Each file is read once.
status name_places(native_tables *tables);

#endif
