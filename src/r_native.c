#include "r_native.h"

#include <R_ext/Memory.h>

#include "core_weave.h"
#include "r_profile.h"
#include "sampler_symbols.h"

static SEXP library_paths(const string_table *libraries) {
  SEXP paths = PROTECT(Rf_allocVector(STRSXP, string_count(libraries)));
  for (int32_t id = 1; id <= string_count(libraries); id++) {
    const span path = library_path(string_at(libraries, id));
    SET_STRING_ELT(paths, id - 1, Rf_mkCharLen(path.data, (int)path.size));
  }
  UNPROTECT(1);
  return paths;
}

void add_native_frames(recording *into, SEXP describe) {
  check_status(name_places(&into->native));
  SEXP names = PROTECT(strings_to_r(&into->store.names));
  SEXP paths = PROTECT(library_paths(&into->native.libraries));
  SEXP call = PROTECT(Rf_lang3(describe, names, paths));
  SEXP known = PROTECT(Rf_eval(call, R_BaseEnv));
  SEXP libraries = list_get(known, "libraries");
  span *library_names = (span *)R_alloc((size_t)LENGTH(paths), sizeof(span));
  for (int i = 0; i < LENGTH(paths); i++) {
    SEXP name = STRING_ELT(libraries, i);
    library_names[i] = (span){CHAR(name), (size_t)LENGTH(name)};
  }
  const weave_facts facts = {
      checked_integers(list_get(known, "calls"), XLENGTH(names)), library_names,
      Rf_asInteger(list_get(known, "own"))};
  check_status(weave_native(into, facts));
  UNPROTECT(4);
}
