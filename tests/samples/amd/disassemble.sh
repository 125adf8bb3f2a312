#!/bin/sh
# Writes what llvm-objdump 22 prints for each instruction of some samples, as `ADDRESS<tab>BYTES<tab>TEXT`.
set -eu
cd "$(dirname "$0")"
mkdir -p expected/code
for file in v2-gfx803.hsaco v5-gfx90a.hsaco hand-gfx942.co v5-gfx1030-wave64.hsaco v6-gfx11-generic.hsaco v6-gfx1201.hsaco; do
    case $file in
        v2-*) option=--mcpu=gfx803 ;;
        *wave64*) option=--mattr=+wavefrontsize64 ;;
        *) option=--section=.text ;;
    esac
    llvm-objdump-22 -d $option "$file" |
        sed -n 's|^\t\(.*[^ ]\) *// \([0-9A-F]*\): \([0-9A-F ]*[0-9A-F]\).*|\2\t\3\t\1|p' |
        grep -v 's_code_end$' > "expected/code/$file.txt"
done
llvm-objdump-22 -d lines-gfx942.hsaco | grep -v s_nop | sed -n 's|^\t.*// \([0-9A-F]*\):.*|0x\1|p' |
    llvm-addr2line-22 --addresses --inlines --pretty-print --basenames --functions=none -e lines-gfx942.hsaco \
        > expected/lines-gfx942.lines
