# The README's test command, on the system's R or the newest.
source .ci/common.sh

use_r "$1"
Rscript tools/test.R
