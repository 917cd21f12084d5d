#include "r_common.h"

const R_CallMethodDef export_routines[] = {END_OF_ROUTINES};
