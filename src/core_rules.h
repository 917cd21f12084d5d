// Which frames `simplify` folds away.
#ifndef PROFTREE_CORE_RULES_H
#define PROFTREE_CORE_RULES_H

#include "core_base.h"

// What the frames further out say about the next one.
typedef enum {
  ANYWHERE,       // in a rule: in any context before IN_ENGINE
  EVEN_IN_ENGINE, // in a rule: in any at all
  IN_DISPATCH,    // a frame named like the last is the method of that generic
  IN_COMPILER,    // every frame is folded
  IN_TRY,
  IN_SUPPRESS,
  IN_EVAL,
  IN_EVALUATOR,
  IN_S7,
  IN_PIPE,
  IN_TASK, // only wrappers have followed the start of a worker's task

  // From here on, a frame is folded unless a rule for the context keeps it.
  IN_ENGINE, // which a fork enters through its parent's frames
  IN_FOREACH,
  BEFORE_FUTURE,
  IN_FUTURE,
  BEFORE_TASK,
  BEFORE_EVAL
} fold_context;

typedef enum { KEEP, FOLD, FOLD_AS_RECURSION, BECOME_COMPILE } fold_action;

typedef struct {
  const char *name;
  fold_context when;
  fold_action action;
  fold_context then;
} fold_rule;

// The `first` rule for each name, with or without its `package::`, or null.
void find_rules(const char *const *names, int32_t count,
                const fold_rule **first);

// The rule that applies here, among those from `first` on with its name.
fold_rule applicable_rule(const fold_rule *first, fold_context context);

#endif
