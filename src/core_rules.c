#include "core_rules.h"

#include <string.h>

// Rules for one name are adjacent, and the first that applies wins.
static const fold_rule rules[] = {
    // Conditions
    {"try", ANYWHERE, KEEP, IN_TRY},
    {"tryCatch", IN_TRY, FOLD, ANYWHERE},
    {"tryCatchList", ANYWHERE, FOLD, ANYWHERE},
    {"tryCatchOne", ANYWHERE, FOLD, ANYWHERE},
    {"doTryCatch", ANYWHERE, FOLD, ANYWHERE},
    {"withRestartList", ANYWHERE, FOLD, ANYWHERE},
    {"withOneRestart", ANYWHERE, FOLD, ANYWHERE},
    {"doWithOneRestart", ANYWHERE, FOLD, ANYWHERE},
    {"suppressWarnings", ANYWHERE, KEEP, IN_SUPPRESS},
    {"suppressMessages", ANYWHERE, KEEP, IN_SUPPRESS},
    {"suppressPackageStartupMessages", ANYWHERE, KEEP, IN_SUPPRESS},
    {"withCallingHandlers", IN_SUPPRESS, FOLD, ANYWHERE},

    // Evaluation
    {"eval", IN_EVAL, FOLD, ANYWHERE},
    {"eval", IN_EVALUATOR, FOLD, IN_EVALUATOR},
    {"eval", IN_PIPE, FOLD, IN_PIPE},
    {"eval", ANYWHERE, KEEP, IN_EVAL},
    {"evalq", IN_EVAL, FOLD, ANYWHERE},
    {"evalq", ANYWHERE, KEEP, IN_EVAL},
    {"eval.parent", IN_EVALUATOR, FOLD, IN_EVALUATOR},
    {"eval.parent", ANYWHERE, KEEP, IN_EVALUATOR},
    {"local", ANYWHERE, KEEP, IN_EVALUATOR},
    {"source", ANYWHERE, KEEP, IN_EVALUATOR},
    {"sys.source", ANYWHERE, KEEP, IN_EVALUATOR},
    {"withVisible", IN_EVALUATOR, FOLD, IN_EVALUATOR},
    {"withVisible", IN_PIPE, FOLD, IN_PIPE},
    {"Recall", ANYWHERE, FOLD_AS_RECURSION, ANYWHERE},

    // S3, S4 and S7 dispatch
    {"NextMethod", ANYWHERE, FOLD, ANYWHERE},
    {"standardGeneric", ANYWHERE, FOLD, IN_DISPATCH},
    {".local", ANYWHERE, FOLD, ANYWHERE},
    {".nextMethod", ANYWHERE, FOLD, ANYWHERE},
    {"S7_dispatch", ANYWHERE, FOLD, IN_S7},
    {".External2", IN_S7, FOLD, ANYWHERE},

    // A builtin that dispatches is on the stack twice.
    {"length", ANYWHERE, KEEP, IN_DISPATCH},
    {"length<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"dim", ANYWHERE, KEEP, IN_DISPATCH},
    {"dim<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"dimnames", ANYWHERE, KEEP, IN_DISPATCH},
    {"dimnames<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"names", ANYWHERE, KEEP, IN_DISPATCH},
    {"names<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"levels<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.character", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.double", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.integer", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.logical", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.numeric", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.na", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.numeric", ANYWHERE, KEEP, IN_DISPATCH},
    {"anyNA", ANYWHERE, KEEP, IN_DISPATCH},
    {"xtfrm", ANYWHERE, KEEP, IN_DISPATCH},
    {"%*%", ANYWHERE, KEEP, IN_DISPATCH},

    // magrittr's pipes
    {"%>%", ANYWHERE, FOLD, IN_PIPE},
    {"%<>%", ANYWHERE, FOLD, IN_PIPE},
    {"%T>%", ANYWHERE, FOLD, IN_PIPE},
    {"%!>%", ANYWHERE, FOLD, IN_PIPE},
    {"%$%", ANYWHERE, FOLD, IN_PIPE},
    {"_fseq", IN_PIPE, FOLD, IN_PIPE},
    {"freduce", IN_PIPE, FOLD, IN_PIPE},
    {"function_list[[i]]", IN_PIPE, FOLD, ANYWHERE},
    {"function_list[[k]]", IN_PIPE, FOLD, ANYWHERE},

    // The just-in-time compiler
    {"tryCmpfun", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
    {"tryCompile", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
    {"checkCompilerOptions", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
};

static const fold_rule *const rules_end = rules + COUNT_OF(rules);

const fold_rule *first_rule(const char *name) {
  const char *colon = strrchr(name, ':');
  if (colon != NULL && colon > name && colon[-1] == ':') {
    name = colon + 1;
  }
  for (const fold_rule *rule = rules; rule < rules_end; rule++) {
    if (rule->name[0] == name[0] && strcmp(rule->name, name) == 0) {
      return rule;
    }
  }
  return NULL;
}

fold_rule applicable_rule(const fold_rule *first, fold_context context) {
  for (const fold_rule *rule = first; rule != NULL && rule < rules_end;
       rule++) {
    if (rule != first && strcmp(rule->name, first->name) != 0) {
      break;
    }
    if (rule->when == ANYWHERE || rule->when == context) {
      return *rule;
    }
  }
  return (fold_rule){NULL, ANYWHERE, KEEP, ANYWHERE};
}
