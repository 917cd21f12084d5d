# A short run of each fuzzer. A fixed seed and count keep it from failing by
# chance on a change that is not at fault; tools/fuzz/run does the long runs.
source .ci/common.sh

export PROFTREE_FUZZ_DIR=$work/fuzz
for source in tools/fuzz/*.c; do
  harness=$(basename "$source" .c)
  echo "$harness"
  quietly tools/fuzz/run "$harness" 30 -seed=1 -runs=200000
done
