#include "r_common.h"

const R_CallMethodDef viewer_routines[] = {END_OF_ROUTINES};
