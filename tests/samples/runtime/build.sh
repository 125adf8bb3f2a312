#!/bin/sh
# Builds host files that call a few HIP functions, against an empty stand-in for the runtime. Needs LLVM 22.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
names="hipMalloc hipMallocHost hipGetDevicePropertiesR0600 hipMemcpy_spt hipFromTheFuture __hipRegisterFunction"
for name in $names; do
    echo "void $name(void) {}" >> "$work/runtime.c"
    echo "void $name(void); void call_$name(void) { $name(); }" >> "$work/host.c"
done
echo 'const char driver[] = "libcuda.so.1";' >> "$work/host.c"
echo 'const char runtime[] = "cuGetExportTable CUDA driver version is insufficient for CUDA runtime version";' > "$work/static.c"
echo 'hip_4.2 { global: *; };' > "$work/versions"
link="clang-22 --target=x86_64-linux-gnu -O2 -fPIC -shared -nostdlib -fuse-ld=lld -s"
$link "$work/runtime.c" -Wl,--version-script="$work/versions",-soname,libamdhip64.so.7 -o "$work/runtime.so"
$link "$work/host.c" "$work/runtime.so" -o libhost.so
$link "$work/static.c" -o libstatic.so

clang-22 --target=x86_64-windows-msvc -O2 -c "$work/host.c" -o "$work/host.obj"
echo 'void __delayLoadHelper2(void) {}' | clang-22 --target=x86_64-windows-msvc -xc -c - -o "$work/helper.obj"
printf '%s\n' "LIBRARY amdhip64_7.dll" EXPORTS $names > "$work/runtime.def"
llvm-dlltool-22 -m i386:x86-64 -d "$work/runtime.def" -l "$work/runtime.lib"
link="lld-link-22 /dll /noentry /nodefaultlib /brepro /opt:noref /noimplib $work/host.obj $work/helper.obj $work/runtime.lib"
$link /out:host.dll
$link /delayload:amdhip64_7.dll /out:delayed.dll
