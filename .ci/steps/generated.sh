# NAMESPACE and man/ are what roxygen makes of R/.
source .ci/common.sh

use_r system
copy=$(mktemp -d -p "$work")/proftree
copy_project "$copy"
quietly Rscript -e 'roxygen2::roxygenise(commandArgs(TRUE), load_code = "source")' \
  "$copy"
{ diff -u NAMESPACE "$copy/NAMESPACE" && diff -ru man "$copy/man"; } ||
  fail 'Run roxygen2::roxygenise(load_code = "source") and commit the result.'
