# Every export, read by the program that it is for.
source .ci/common.sh

use_proftree
use_npm
npm run --silent exports
