#include "r_common.h"

const R_CallMethodDef sources_routines[] = {END_OF_ROUTINES};
