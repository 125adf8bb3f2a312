#!/usr/bin/env bash
# Rebuilds fit/: one library for four targets, and again as `size --fit` says to build it.
#   CUDA135  bin folder of CUDA 13.5 (nvcc)
set -euo pipefail
: "${CUDA135:?}"
cd "$(dirname "$0")" && mkdir -p fit
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
cp src/kernels.cu "$work"
build() {
  (cd "$work" && "$CUDA135/nvcc" -c -Xcompiler -fPIC $(for sm in "${@:2}"; do echo "-gencode=arch=compute_$sm,code=sm_$sm"; done) \
    -gencode=arch=compute_90,code=compute_90 kernels.cu -o kernels.o)
  gcc -shared -s "$work/kernels.o" -o "fit/$1.so"
}
build all 80 86 89 90
build cut 80 90
