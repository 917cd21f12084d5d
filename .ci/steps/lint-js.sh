# eslint, tsc and prettier, as package.json runs them.
source .ci/common.sh

use_npm
npm run --silent lint
