# Compiles src/ with warnings as errors: for this platform, for one without the
# sampler, and for Windows; and the layers below R's with no R in sight.
source .ci/common.sh

warnings=(-O2 -Wall -Wextra -Wconversion -pedantic -Werror)
with_r=(-isystem "$(Rscript -e 'cat(R.home("include"))')" -DR_NO_REMAP)
r_library=$(R RHOME)/lib/libR.so
out=$(mktemp -d -p "$work")

# build <title> <compiler> <sources, flags and libraries>
build() {
  echo "$1"
  "$2" "${warnings[@]}" -shared -fPIC -o "$out/library" "${@:3}"
}

linux=(-pthread "-Wl,--no-undefined" -lm)
build "The core alone" gcc -std=c11 src/core_*.c "${linux[@]}"
build "The core and the sampler" clang src/{core_,sampler}*.c "${linux[@]}"
build "Linux" gcc "${with_r[@]}" src/*.c "$r_library" "${linux[@]}"
build "Without the sampler" clang -U__linux__ "${with_r[@]}" src/*.c \
  "$r_library" "${linux[@]}"

# R.dll is not at hand, so this R's list of symbols stands in for it. That
# catches a call that Windows lacks, but not one that only R for Windows lacks.
{
  printf 'LIBRARY R.dll\nEXPORTS\n'
  nm -D --defined-only "$r_library" |
    awk '$3 ~ /^[A-Za-z][A-Za-z0-9_]*$/ { print $3, ($2 == "T" ? "" : "DATA") }'
} >"$out/R.def"
x86_64-w64-mingw32-dlltool -d "$out/R.def" -l "$out/libR.a"
read -ra windows <<<"$(sed -n 's/^PKG_[A-Z]* *= *//p' src/Makevars.win | xargs)"
# mingw's own isnan() macro sets off -Wfloat-conversion.
build "Windows" x86_64-w64-mingw32-gcc-win32 "${with_r[@]}" src/*.c \
  "$out/libR.a" "${windows[@]}" -Wno-float-conversion
