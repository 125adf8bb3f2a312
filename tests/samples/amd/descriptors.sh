#!/bin/bash
# Writes expected/descriptors/: what llvm-objdump 22 prints for one base descriptor of each generation with some bits
# set. Each file has the base block, then a line for each change: its bits, a tab, and either "refused" or the lines
# that differ from the base, joined by "|".
set -eu
cd "$(dirname "$0")"
T=$(mktemp -d)
trap 'rm -r "$T"' EXIT
mkdir -p expected/descriptors

# Every single bit, then the largest VGPR, SGPR and AGPR counts; the VGPR count with the other wave size too.
changes() { seq 0 511; seq -s, 384 389; echo "$(seq -s, 384 389),458"; seq -s, 390 393; seq -s, 352 357; }

for cpu in gfx803 gfx906 gfx90a gfx942 gfx1030 gfx1100 gfx1201 gfx1250; do
  # Bit 458 is wave32, which the base has from GFX10 on.
  case $cpu in gfx1???) base=458 ;; *) base= ;; esac
  { echo; changes; } | awk -v base="$base" '
    BEGIN { print ".rodata" }
    { delete on; n = split($0, bits, ","); for (i = 1; i <= n; i++) on[bits[i]] = 1
      if (base != "") on[base] = !on[base]
      printf ".p2align 6\n.type k%d.kd,@object\n.size k%d.kd,64\nk%d.kd:\n", NR, NR, NR
      for (byte = 0; byte < 64; byte++) { v = 0; for (b = 0; b < 8; b++) v += on[byte * 8 + b] * 2 ^ b; print ".byte", v } }' >"$T/k.s"
  llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu="$cpu" -filetype=obj "$T/k.s" -o "$T/k.o"
  changes >"$T/changes"
  llvm-objdump-22 -D -j .rodata "$T/k.o" | awk -v changes="$T/changes" '
    function flush() { if (k > 1) { getline name <changes; print name "\t" changed }; changed = "" }
    /\.kd>:$/ { flush(); k++ }
    /^; error decoding/ { changed = "refused" }
    /^\t(\.amdhsa_|; )/ { line = substr($0, 2)
      if (k == 1) { base[line] = 1; print "base\t" line } else if (!(line in base)) changed = changed (changed == "" ? "" : "|") line }
    END { flush() }' >"expected/descriptors/$cpu.txt"
done
