// Recovers the callers of stacks that are too deep for Rprof().
#ifndef PROFTREE_R_TRIPWIRE_H
#define PROFTREE_R_TRIPWIRE_H

void arm_tripwire(void);

// R must not be left with a finalizer in a library that may be unloaded.
void disarm_tripwire(void);

#endif
