# Installs proftree in each way that users do, outside the checkout and into an
# empty library, and then uses it with no suggested package.
source .ci/common.sh

use_tarball
remotes=$(Rscript -e 'cat(dirname(find.package("remotes")))')
out=$(mktemp -d -p "$work")
chmod a+rx "$work" "$out"
copy_project "$out/a checkout"
cd "$out"

# Runs Rscript with no CRAN mirror chosen, and no library but R's and a new one.
with_new_library() {
  rm -rf "$out/library" && mkdir "$out/library"
  export R_LIBS_USER=$out/library R_LIBS_SITE=$out/library
  quietly Rscript --vanilla "$@"
}

# The same for a user who can write to no library, and has none of their own.
without_library() {
  local as_user=()
  if ((EUID == 0)); then
    chown -R nobody "$out/a checkout"
    as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  fi
  export R_LIBS_USER="$out/a checkout/library" R_LIBS_SITE=$out/absent
  quietly "${as_user[@]}" Rscript --vanilla "$@"
}

try_it() {
  quietly Rscript --vanilla "$root/.ci/bare.R"
}

echo "tools/install.R"
retry without_library "a checkout/tools/install.R"
try_it

# From a repository, as install.packages() of a file fetches no imports.
echo "install.packages()"
mkdir -p repository/src/contrib
cp "$tarball" repository/src/contrib
retry with_new_library -e 'source("a checkout/tools/setup.R")' \
  -e 'tools::write_PACKAGES("repository/src/contrib")' \
  -e 'ours <- paste0("file://", normalizePath("repository"))' \
  -e 'install.packages("proftree", repos = c(ours, repositories()))' \
  -e 'library(proftree)'
try_it

echo "remotes::install_git()"
(cd "$root" && copy_project "$out/origin")
git -C origin init -q
git -C origin add .
git -C origin -c user.name=CI -c user.email=ci@proftree.invalid commit -qm All
retry with_new_library -e 'source("a checkout/tools/setup.R")' \
  -e 'options(repos = repositories())' \
  -e 'invisible(loadNamespace("remotes", commandArgs(TRUE)))' \
  -e 'remotes::install_git(paste0("file://", normalizePath("origin")))' \
  -e 'library(proftree)' "$remotes"
try_it
