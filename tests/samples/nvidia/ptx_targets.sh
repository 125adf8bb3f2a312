#!/bin/bash
# Writes expected/ptx_targets/ptxas.txt with the ptxas on PATH: for each PTX target that it reads, the GPU targets that it
# compiles that PTX for. The first line has all its GPU targets.
set -eu
cd "$(dirname "$0")"
T=$(mktemp -d)
trap 'rm -r "$T"' EXIT
gpus=$(ptxas --help | grep -oE "'sm_[0-9]+[af]?'" | tr -d "'" | sort -uV)
mkdir -p expected/ptx_targets
{
  echo "gpus:" $gpus
  for target in sm_35 sm_50 sm_53 sm_61 sm_70 sm_72 sm_101 sm_101a sm_101f $gpus; do
    printf '.version 9.0\n.target %s\n.address_size 64\n.entry k() { ret; }\n' "$target" >"$T/k.ptx"
    echo "$target:" $(for gpu in $gpus; do ptxas -arch "$gpu" "$T/k.ptx" -o "$T/k.cubin" 2>/dev/null && echo "$gpu"; done)
  done
} >expected/ptx_targets/ptxas.txt
