# A short form of the sampler's soak, without and with native frames.
source .ci/common.sh

use_proftree
timeout --verbose --kill-after=10 240 Rscript tools/soak.R 15 300
timeout --verbose --kill-after=10 240 Rscript tools/soak.R 15 300 native
