#include "r_common.h"

const R_CallMethodDef summary_routines[] = {END_OF_ROUTINES};
