# clang-format and clang-tidy on all C and C++.
source .ci/common.sh

status=0
files '*.c' '*.cpp' '*.h' | xargs clang-format --dry-run --Werror || status=1

flags=(-Isrc -isystem "$(Rscript -e 'cat(R.home("include"))')" -DR_NO_REMAP)
files '*.c' '*.cpp' |
  xargs -P 2 -I '{}' clang-tidy --quiet '{}' -- "${flags[@]}" 2>&1 |
  sed -E '/^[0-9]+ warnings? generated\.$/d' || status=1
exit $status
