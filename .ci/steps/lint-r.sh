# lintr on all R code, and no top-level name defined twice.
source .ci/common.sh

use_proftree
Rscript .ci/unique-names.R
files '*.R' '*.Rmd' | xargs -P 2 -n 40 Rscript .ci/lint.R
