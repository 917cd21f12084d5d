# R CMD check --as-cran, on the system's R or the newest. Any error, warning or
# note fails it.
source .ci/common.sh

use_tarball
use_r "$1"
out=$(mktemp -d -p "$work")

# These checks need the open internet, and the PDF manual needs LaTeX.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
unset NOT_CRAN
# With no mirror chosen, the check would ask Bioconductor as well as CRAN.
export R_PROFILE_USER=$out/Rprofile
Rscript -e 'source("tools/setup.R")' \
  -e 'dput(call("options", repos = repositories()), Sys.getenv("R_PROFILE_USER"))'
R CMD check --as-cran --no-manual -o "$out" "$tarball" || true
Rscript .ci/check-log.R "$out/proftree.Rcheck"
