# shellcheck shell=bash
# Sourced by every step: settings, and the functions that steps share.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"

export LANG=C.UTF-8 TZ=UTC
export MAKEFLAGS=-j2
unset LC_ALL R_LIBS

newest_version=4.6
cache=${XDG_CACHE_HOME:-$HOME/.cache}/proftree-ci
newest_r=$cache/R-$newest_version

# Steps share what they build through this folder, when .ci/run names one.
if [[ -z ${PROFTREE_CI_WORK:-} ]]; then
  PROFTREE_CI_WORK=$(mktemp -d)
  trap 'rm -rf "$PROFTREE_CI_WORK"' EXIT
fi
export PROFTREE_CI_WORK
work=$PROFTREE_CI_WORK

fail() {
  echo "$*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  local log status=0
  log=$(mktemp -p "$work")
  "$@" >"$log" 2>&1 || status=$?
  ((status == 0)) || tail -n 200 "$log" >&2
  return $status
}

# For commands that download.
retry() {
  "$@" || { sleep 10 && "$@"; } || { sleep 60 && "$@"; }
}

# use_r system|newest: chooses the R that later commands run, and its library of
# packages from CRAN.
use_r() {
  case $1 in
  system) export R_LIBS=$cache/library-system ;;
  newest)
    [[ -x $newest_r/bin/R ]] || fail "Run the setup step first."
    export R_LIBS=$cache/library-$newest_version PATH=$newest_r/bin:$PATH
    ;;
  esac
  mkdir -p "$R_LIBS"
}

# Lists the project's files that match some patterns, committed or not.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" |
    while read -r file; do [[ ! -e $file ]] || echo "$file"; done
}

# Copies the project, without what git ignores, to a new folder.
copy_project() {
  mkdir "$1"
  files . | tar -cf - -T - | tar -xf - -C "$1"
}

# Installs proftree for the system's R, once in a run, and puts it in R_LIBS.
use_proftree() {
  use_r system
  if [[ ! -d $work/library/proftree ]]; then
    mkdir -p "$work/library"
    quietly R CMD INSTALL --preclean --clean -l "$work/library" .
  fi
  R_LIBS=$work/library:$R_LIBS
}

# Builds the source package, once in a run, and sets `tarball` to its path.
use_tarball() {
  tarball=$work/proftree_$(sed -n 's/^Version: //p' DESCRIPTION).tar.gz
  if [[ ! -f $tarball ]]; then
    rm -rf "$work/source"
    copy_project "$work/source"
    (cd "$work" && use_r system && quietly R CMD build source)
  fi
}

# Installs the npm packages that the lock file names.
use_npm() {
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    retry quietly npm ci --prefer-offline --no-audit --no-fund
  fi
}
