#!/usr/bin/env bash
# Rebuilds sass/, and writes what cuobjdump prints for some samples to expected/sass/.
#   CUDA135  bin folder of CUDA 13.5 (ptxas, fatbinary, cuobjdump, nvdisasm)
#   CUDA12   the same of CUDA 12.4, for sm_70 and sm_72
set -euo pipefail
: "${CUDA135:?}" "${CUDA12:?}"
cd "$(dirname "$0")" && mkdir -p sass expected/sass
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT
tools() { if [ "$1" -lt 75 ]; then echo "$CUDA12"; else echo "$CUDA135"; fi; }
assemble() { "$(tools "$1")/ptxas" -arch "sm_$1" "${@:2}"; }

for sm in 70 80 90 120; do assemble $sm src/names.ptx -o sass/names_sm$sm.cubin; done
for sm in 80 120; do assemble $sm -c src/names.ptx -o sass/names_sm${sm}_relocatable.cubin; done

# A kernel for each value that the driver puts in constant bank 0. It has the value's name, with $ for a dot.
kernel() {
  echo ".entry ${1//./\$}(.param .u64 out) { .reg .u64 to; .reg .$2 v; .reg .pred p;"
  echo "ld.param.u64 to, [out]; ${3:-mov.$2 v, %$1;} st.global.$2 [to], v; ret; }"
}
launch() {
  printf '.version 8.4\n.target sm_%s\n.address_size 64\n' $(($1 < 90 ? 70 : 90))
  for axis in x y z; do
    kernel blockDim.$axis u32 "mov.u32 v, %ntid.$axis;"
    kernel gridDim.$axis u32 "mov.u32 v, %nctaid.$axis;"
  done
  kernel gridid u64
  kernel nsmid u32
  kernel local_window u64 "cvta.local.u64 v, to;"
  kernel constant_window u64 "cvta.const.u64 v, to;"
  if (($1 < 90)); then kernel shared_window u64 "cvta.shared.u64 v, to;"; fi
  if (($1 >= 90)); then kernel is_explicit_cluster u32 "mov.pred p, %is_explicit_cluster; selp.u32 v, 5, 7, p;"; fi
  if (($1 < 100)); then for name in dynamic_smem_size envreg1 envreg2; do kernel $name u32; done; fi
  if (($1 == 90)); then for name in {cluster_nctaid,nclusterid}.{x,y,z} cluster_nctarank; do kernel $name u32; done; fi
}
images=()
for sm in 70 72 75 80 86 87 88 89 90 100 103 107 110 120 121; do
  launch $sm > "$work/launch.ptx" && assemble $sm "$work/launch.ptx" -o "$work/$sm.cubin"
  images+=("--image3=kind=elf,sm=$sm,file=$work/$sm.cubin")
done
"$CUDA135/fatbinary" -64 --compress-all --compress-mode=size --create sass/launch.fatbin "${images[@]}"

# Each function's name, and then its instructions up to their semicolons.
for file in sass/*.cubin features_sm86_lineinfo.cubin features_sm90a_abi7.cubin features_sm100f.cubin; do
  case $file in *sm70*) bin=$CUDA12 ;; *) bin=$CUDA135 ;; esac
  PATH=$bin:$PATH cuobjdump -sass "$file" 2> /dev/null |
    sed -n 's|^\t\tFunction : ||p; s|^\( */\*[0-9a-f]*\*/.*;\).*|\1|p' > "expected/sass/${file#sass/}.txt"
done

# As FUNCTION ADDRESS VALUE: the live general registers at each instruction, and the line that it comes from.
mkdir -p expected/facts
facts() { "$CUDA135/nvdisasm" -c "${@:3}" "$1" | awk "\$1 == \".section\" {f = \$2; sub(/^.text./, \"\", f); sub(/,.*/, \"\", f)} $2"; }
for file in features_sm100f.cubin features_sm86_lineinfo.cubin kernels_sm90_abi8.cubin; do
  facts $file '$1 ~ /^\/\*/ && split($0, cell, "// [|]") > 1 && cell[2] + 0 {print f, substr($1, 3, 4), cell[2] + 0}' \
    -plr -lrm count > "expected/facts/$file.live"
done
facts features_sm86_lineinfo.cubin '/## File/ {at = $3 $5} $1 ~ /^\/\*/ {print f, substr($1, 3, 4), at}' -g \
  > expected/facts/features_sm86_lineinfo.cubin.lines
