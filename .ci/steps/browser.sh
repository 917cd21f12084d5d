# The viewer in Chromium.
source .ci/common.sh

use_proftree
use_npm
npm test --silent
