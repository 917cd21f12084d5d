# Installs what the other steps use and is not there yet. The newest R and the
# packages built from CRAN stay in the cache; delete it to get newer ones.
source .ci/common.sh

debian=(
  # Compilers and linters
  r-base-dev clang clang-format clang-tidy libclang-rt-14-dev shellcheck
  gcc-mingw-w64-x86-64-win32 r-cran-lintr r-cran-roxygen2 r-cran-pkgbuild
  # Suggested packages, where Debian's are new enough
  r-cran-doparallel r-cran-foreach r-cran-future r-cran-htmlwidgets
  r-cran-jsonlite r-cran-knitr r-cran-pkgload r-cran-processx r-cran-rmarkdown
  r-cran-rsqlite r-cran-shiny r-cran-testthat r-cran-withr
  # Building, checking and installing
  cmake git pandoc qpdf r-cran-remotes
  # Threaded code for the soak
  libopenblas0-pthread r-cran-data.table
  # The browser, and the readers of exports
  chromium fonts-dejavu-core golang-go graphviz libdevel-nytprof-perl
  r-cran-profvis valgrind
)

install_debian() {
  local package lacking=()
  for package in "${debian[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      lacking+=("$package")
  done
  ((${#lacking[@]} > 0)) || return 0
  echo "Installing ${lacking[*]}"
  # A list that fails to come matters only if the install then fails.
  quietly apt-get update || true
  DEBIAN_FRONTEND=noninteractive quietly apt-get install -y \
    --no-install-recommends -o DPkg::Lock::Timeout=120 "${lacking[@]}"
}

install_newest_r() {
  [[ ! -f $newest_r/complete ]] || return 0
  echo "Installing R $newest_version"
  rm -rf "$newest_r" "$cache/library-$newest_version"
  quietly micromamba create -y -p "$newest_r" --override-channels \
    -c conda-forge "r-base=$newest_version" zlib && touch "$newest_r/complete"
}

# install_cran system|newest [packages beyond those in DESCRIPTION]
install_cran() (
  use_r "$1"
  echo "Checking the packages of the $1 R"
  rm -rf "$R_LIBS"/00LOCK*
  quietly Rscript -e 'source("tools/setup.R")' \
    -e 'versions <- required_versions(".", c("Imports", "Suggests"))' \
    -e 'versions[commandArgs(TRUE)] <- "0.0"' \
    -e 'stop_if_lacking(install_lacking(versions))' "${@:2}"
)

mkdir -p "$cache"
retry install_debian
retry install_newest_r
retry install_cran system proftools
retry install_cran newest
