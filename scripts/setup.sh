# shellcheck shell=bash
# Set-up shared by the scripts. Source it. Everything it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf 'thalweg: %s\n' "$*" >&2; }

# Runs a command with its output in a log, which is shown only if the command fails.
logged() {
  local log=$root/build/$1.log
  shift
  mkdir -p "$root/build"
  "$@" >"$log" 2>&1 || {
    tail -n 60 "$log" >&2
    say "failed: $* (the whole output is in $log)"
    exit 1
  }
}

# Installs those of the named Debian packages that are missing.
need_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so nothing is installed; the build needs the equivalents of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "installing with apt-get: ${missing[*]}"
  logged apt "${as_root[@]}" apt-get update
  logged apt "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Unpacks Kokkos and Kokkos Kernels from Debian's trilinos source package into build/kokkos/source.
# apt gets lists of its own, so the system's stay as they are, and no root is needed.
fetch_kokkos() {
  local source=$root/build/kokkos/source apt=$root/build/kokkos/apt
  [[ -d $source ]] && return
  say "downloading Debian's trilinos source package (170 MB), which holds Kokkos and Kokkos Kernels"
  rm -rf "$apt"
  mkdir -p "$apt/lists/partial" "$apt/source"
  local options=(-o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt")
  # shellcheck disable=SC2016 # apt expands these
  local entry='deb-src $(REPO_URI) $(RELEASE) main'
  apt-get "${options[@]}" update >/dev/null 2>&1 || true # another archive than Debian's may fail
  apt-get "${options[@]}" indextargets --format "$entry" 'Origin: Debian' 'Component: main' |
    sort -u >"$apt/sources.list" || true
  [[ -s $apt/sources.list ]] || {
    say "apt reaches no Debian archive; set Kokkos_ROOT to a Kokkos of your own"
    exit 1
  }
  options+=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-)
  logged kokkos apt-get "${options[@]}" update
  logged kokkos env -C "$apt" apt-get "${options[@]}" source --download-only trilinos
  tar -xf "$apt"/trilinos_*.orig.tar.* -C "$apt/source" --strip-components=2 --no-same-owner \
    --wildcards --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
  mv "$apt/source" "$source"
  rm -rf "$apt"
}

# build_package <package> <prefix> <cmake option>...: builds and installs into build/kokkos/<prefix>, unless that
# has been done with these options.
build_package() {
  local package=$1 prefix=$root/build/kokkos/$2 tree=$root/build/kokkos/tree
  shift 2
  [[ -e $prefix/$package.built && $(<"$prefix/$package.built") == "$*" ]] && return
  fetch_kokkos
  say "building $package with OpenMP into $prefix"
  rm -rf "$tree"
  logged kokkos cmake -S "$root/build/kokkos/source/$package" -B "$tree" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_INSTALL_PREFIX="$prefix" "$@"
  logged kokkos cmake --build "$tree" --target install
  rm -rf "$tree"
  echo "$*" >"$prefix/$package.built"
}

# build_kokkos release|checked. Position-independent code lets shared libraries and Python's extension hold it.
build_kokkos() {
  local options=(-DKokkos_ENABLE_SERIAL=ON -DKokkos_ENABLE_OPENMP=ON -DCMAKE_POSITION_INDEPENDENT_CODE=ON)
  [[ $1 == release ]] || options+=(-DKokkos_ENABLE_DEBUG=ON -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON)
  build_package kokkos "$1" "${options[@]}"
}

# need_kokkos <preset>: builds the Kokkos that the preset looks for, unless Kokkos_ROOT names the user's.
need_kokkos() {
  [[ -n ${Kokkos_ROOT:-} ]] && return
  local prefix=release
  [[ $1 != sanitize ]] || prefix=checked
  build_kokkos "$prefix"
  # With no instantiation in the library, Kokkos Kernels builds in seconds and programs compile what they use.
  build_package kokkos-kernels "$prefix" -DKokkos_ROOT="$root/build/kokkos/$prefix" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkosKernels_INST_DOUBLE=OFF
}

# Prints THALWEG_PRESET, or else the preset of the fastest backend of the Kokkos in hand.
chosen_preset() {
  if [[ -n ${THALWEG_PRESET:-} || -z ${Kokkos_ROOT:-} ]]; then
    echo "${THALWEG_PRESET:-openmp}"
    return
  fi
  local preset
  for preset in cuda hip openmp serial; do
    if grep -rqis --include=KokkosConfigCommon.cmake "(Kokkos_DEVICES .*$preset" "$Kokkos_ROOT"; then
      echo "$preset"
      return
    fi
  done
  say "Kokkos_ROOT is $Kokkos_ROOT, which holds no installed Kokkos with CUDA, HIP, OpenMP or Serial"
  return 1
}

# Makes build/python-tools, an environment with what the Python package's tests and the lint need.
python_tools=$root/build/python-tools
need_python_tools() {
  local wanted=$root/tests/python/requirements.txt
  need_packages python3-venv python3-dev
  cmp -s "$wanted" "$python_tools/installed" && return
  say "installing $wanted into $python_tools"
  logged pip /usr/bin/python3 -m venv "$python_tools"
  logged pip "$python_tools/bin/pip" install --no-compile --requirement "$wanted"
  cp "$wanted" "$python_tools/installed"
}

# need_build_tools <preset>
need_build_tools() {
  need_packages g++ cmake ninja-build libgdal-dev libisal-dev pkgconf libcli11-dev
  need_kokkos "$1"
}

# configure <preset> <cmake option>...: does nothing if the options, presets and Kokkos are those of last time.
configure() {
  local preset=$1 stamp=$root/build/${THALWEG_BUILD_PREFIX:-}$1/configured-with wanted
  wanted="${Kokkos_ROOT:-} $* $(cksum <"$root/CMakePresets.json")"
  need_build_tools "$preset"
  [[ -e $stamp && $(<"$stamp") == "$wanted" ]] && return
  say "configuring the $preset preset"
  logged configure env -C "$root" cmake --fresh --preset "$@"
  echo "$wanted" >"$stamp"
}
