# Lints these steps and the shell scripts in tools/.
source .ci/common.sh

files '*.sh' | xargs shellcheck --external-sources --shell=bash
files .ci tools | xargs grep -lE '^#!/bin/(ba)?sh' |
  xargs shellcheck --external-sources
