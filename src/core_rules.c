#include "core_rules.h"

#include <string.h>

// Rules for one name are adjacent, and the first that applies wins.
static const fold_rule rules[] = {
    // Conditions
    {"try", IN_TASK, FOLD, IN_TASK},
    {"try", ANYWHERE, KEEP, IN_TRY},
    {"tryCatch", IN_TASK, FOLD, IN_TASK},
    {"tryCatch", IN_TRY, FOLD, ANYWHERE},
    {"tryCatchList", IN_TASK, FOLD, IN_TASK},
    {"tryCatchList", ANYWHERE, FOLD, ANYWHERE},
    {"tryCatchOne", IN_TASK, FOLD, IN_TASK},
    {"tryCatchOne", ANYWHERE, FOLD, ANYWHERE},
    {"doTryCatch", IN_TASK, FOLD, IN_TASK},
    {"doTryCatch", ANYWHERE, FOLD, ANYWHERE},
    {"withRestartList", ANYWHERE, FOLD, ANYWHERE},
    {"withOneRestart", ANYWHERE, FOLD, ANYWHERE},
    {"doWithOneRestart", ANYWHERE, FOLD, ANYWHERE},
    {"suppressWarnings", ANYWHERE, KEEP, IN_SUPPRESS},
    {"suppressMessages", ANYWHERE, KEEP, IN_SUPPRESS},
    {"suppressPackageStartupMessages", ANYWHERE, KEEP, IN_SUPPRESS},
    {"withCallingHandlers", IN_TASK, FOLD, IN_TASK},
    {"withCallingHandlers", IN_SUPPRESS, FOLD, ANYWHERE},

    // Evaluation
    {"eval", IN_FOREACH, FOLD, IN_ENGINE},
    {"eval", BEFORE_TASK, FOLD, IN_TASK},
    {"eval", BEFORE_EVAL, FOLD, IN_TASK},
    {"eval", IN_TASK, FOLD, IN_TASK},
    {"eval", IN_EVAL, FOLD, ANYWHERE},
    {"eval", IN_EVALUATOR, FOLD, IN_EVALUATOR},
    {"eval", IN_PIPE, FOLD, IN_PIPE},
    {"eval", ANYWHERE, KEEP, IN_EVAL},
    {"evalq", IN_TASK, FOLD, IN_TASK},
    {"evalq", IN_EVAL, FOLD, ANYWHERE},
    {"evalq", ANYWHERE, KEEP, IN_EVAL},
    {"eval.parent", IN_TASK, FOLD, IN_TASK},
    {"eval.parent", IN_EVALUATOR, FOLD, IN_EVALUATOR},
    {"eval.parent", ANYWHERE, KEEP, IN_EVALUATOR},
    {"local", IN_TASK, FOLD, IN_TASK},
    {"local", ANYWHERE, KEEP, IN_EVALUATOR},
    {"source", ANYWHERE, KEEP, IN_EVALUATOR},
    {"sys.source", ANYWHERE, KEEP, IN_EVALUATOR},
    {"withVisible", IN_FUTURE, FOLD, IN_TASK},
    {"withVisible", IN_TASK, FOLD, IN_TASK},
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
    {".External2", IN_PIPE, FOLD, ANYWHERE},

    // A builtin that dispatches is on the stack twice.
    {"c", ANYWHERE, KEEP, IN_DISPATCH},
    {"unlist", ANYWHERE, KEEP, IN_DISPATCH},
    {"cbind", ANYWHERE, KEEP, IN_DISPATCH},
    {"rbind", ANYWHERE, KEEP, IN_DISPATCH},
    {"seq.int", ANYWHERE, KEEP, IN_DISPATCH},
    {"rep.int", ANYWHERE, KEEP, IN_DISPATCH},
    {"rep_len", ANYWHERE, KEEP, IN_DISPATCH},
    {"length", ANYWHERE, KEEP, IN_DISPATCH},
    {"length<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"lengths", ANYWHERE, KEEP, IN_DISPATCH},
    {"nchar", ANYWHERE, KEEP, IN_DISPATCH},
    {"dim", ANYWHERE, KEEP, IN_DISPATCH},
    {"dim<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"dimnames", ANYWHERE, KEEP, IN_DISPATCH},
    {"dimnames<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"names", ANYWHERE, KEEP, IN_DISPATCH},
    {"names<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"levels<-", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.call", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.character", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.complex", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.double", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.environment", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.integer", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.logical", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.numeric", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.raw", ANYWHERE, KEEP, IN_DISPATCH},
    {"as.vector", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.array", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.finite", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.infinite", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.matrix", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.na", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.nan", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.numeric", ANYWHERE, KEEP, IN_DISPATCH},
    {"is.unsorted", ANYWHERE, KEEP, IN_DISPATCH},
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

    // Parallel engines, from a worker's outermost frame to its task
    {"<engine>", ANYWHERE, FOLD, IN_ENGINE},
    {"%dopar%", IN_ENGINE, FOLD, IN_FOREACH},
    {"mclapply", IN_FOREACH, FOLD, BEFORE_EVAL},
    {"<future>", IN_ENGINE, FOLD, BEFORE_FUTURE},
    {"run.MulticoreFuture", IN_ENGINE, FOLD, BEFORE_FUTURE},
    {"mcparallel", IN_ENGINE, FOLD, BEFORE_TASK},
    {"sendMaster", IN_ENGINE, FOLD, BEFORE_TASK},
    {"sendMaster", IN_FOREACH, FOLD, BEFORE_TASK},
    {"sendMaster", BEFORE_FUTURE, FOLD, IN_FUTURE},
    {"sendMaster", ANYWHERE, FOLD, BEFORE_TASK},
    {"workLoop", IN_ENGINE, FOLD, BEFORE_TASK},
    {"workLoop", BEFORE_FUTURE, FOLD, IN_FUTURE},
    {"slaveLoop", IN_ENGINE, FOLD, BEFORE_TASK},
    {"eval_mirai", IN_ENGINE, FOLD, BEFORE_EVAL},
    {"eval_mirai", BEFORE_FUTURE, FOLD, IN_FUTURE},
    {"lapply", BEFORE_TASK, FOLD, IN_TASK},
    {"lapply", IN_TASK, FOLD, IN_TASK},
    {"do.call", BEFORE_TASK, FOLD, IN_TASK},
    {"do.call", IN_TASK, FOLD, IN_TASK},
    {"<Anonymous>", IN_TASK, FOLD, IN_TASK},
    {"evalFuture", IN_TASK, FOLD, IN_FUTURE},
    {"match.fun", IN_TASK, FOLD, IN_ENGINE},
    // A task's packages are loaded on its behalf.
    {"loadNamespace", BEFORE_TASK, KEEP, ANYWHERE},
    {"loadNamespace", IN_FUTURE, KEEP, ANYWHERE},

    // The profiler's own names
    {"<idle>", EVEN_IN_ENGINE, KEEP, ANYWHERE},
    {"<transfer>", EVEN_IN_ENGINE, KEEP, ANYWHERE},
    {"<waiting>", EVEN_IN_ENGINE, KEEP, ANYWHERE},
    {"<GC>", EVEN_IN_ENGINE, KEEP, ANYWHERE},
    {"<deep stack>", EVEN_IN_ENGINE, KEEP, ANYWHERE},
    {"<not sampled>", EVEN_IN_ENGINE, KEEP, ANYWHERE},

    // The just-in-time compiler
    {"tryCmpfun", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
    {"tryCompile", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
    {"checkCompilerOptions", ANYWHERE, BECOME_COMPILE, IN_COMPILER},
};

static const fold_rule *const rules_end = rules + COUNT_OF(rules);

enum { BUCKETS = 1024 };

// Tells most names from every rule's without comparing them.
static size_t bucket_of(const char *name, size_t size) {
  const size_t first = (unsigned char)name[0];
  const size_t last = (unsigned char)name[size > 0 ? size - 1 : 0];
  return ((first * 31 + last) * 31 + size) % BUCKETS;
}

static const char *without_package(const char *name) {
  const char *colon = strrchr(name, ':');
  return colon != NULL && colon > name && colon[-1] == ':' ? colon + 1 : name;
}

static bool has_c_method(const char *const *names, int32_t count) {
  for (int32_t i = 0; i < count; i++) {
    if (names[i][0] == 'c' && names[i][1] == '.') {
      return true;
    }
  }
  return false;
}

void find_rules(const char *const *names, int32_t count,
                const fold_rule **first) {
  // People give that name to functions of their own, which may recurse.
  const bool is_c_generic = has_c_method(names, count);
  const fold_rule *earliest[BUCKETS] = {NULL};
  for (size_t i = COUNT_OF(rules); i-- > 0;) {
    earliest[bucket_of(rules[i].name, strlen(rules[i].name))] = &rules[i];
  }
  for (int32_t i = 0; i < count; i++) {
    const char *name = without_package(names[i]);
    const fold_rule *rule = earliest[bucket_of(name, strlen(name))];
    while (rule != NULL &&
           (rule->name[0] != name[0] || strcmp(rule->name, name) != 0)) {
      rule = rule + 1 < rules_end ? rule + 1 : NULL;
    }
    first[i] = is_c_generic || strcmp(name, "c") != 0 ? rule : NULL;
  }
}

fold_rule applicable_rule(const fold_rule *first, fold_context context) {
  const bool is_engine = context >= IN_ENGINE;
  for (const fold_rule *rule = first; rule != NULL && rule < rules_end;
       rule++) {
    if (rule != first && strcmp(rule->name, first->name) != 0) {
      break;
    }
    if (rule->when == context || rule->when == EVEN_IN_ENGINE ||
        (rule->when == ANYWHERE && !is_engine)) {
      return *rule;
    }
  }
  return is_engine ? (fold_rule){NULL, context, FOLD, context}
                   : (fold_rule){NULL, ANYWHERE, KEEP, ANYWHERE};
}
