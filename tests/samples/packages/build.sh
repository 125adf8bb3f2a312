#!/bin/bash
# Wraps other samples with each container's own tool.
# Needs xz, bzip2, lz4, zip, dpkg-deb, rpmbuild, ar, umoci, skopeo, 7z, clang 22, spirv-dis, and Python with msgpack.
set -eu
cd "$(dirname "$0")"
T=$(mktemp -d); trap 'rm -rf "$T"' EXIT
LIBRARY=../nvidia/after.so OUT=$PWD
mkdir -p "$T/root/usr/lib" && cp $LIBRARY "$T/root/usr/lib/libk.so.1" && ln -s libk.so.1 "$T/root/usr/lib/libk.so"
archive() { tar -C "$T/root" --owner=0 --group=0 --numeric-owner --mtime=@0 -c "$@" usr; }

archive -J > k.tar.xz
archive -j > k.tar.bz2
archive | lz4 -q9 > k.tar.lz4
# Two streams, the first with the filter for x86 code.
{ head -c 9000 $LIBRARY | xz --x86 --lzma2; tail -c +9001 $LIBRARY | xz; } > k.so.xz
(cd "$T/root" && zip -qr -Z bzip2 -y - usr | cat) > k-bzip2.zip

cp -a "$T/root" "$T/deb" && mkdir "$T/deb/DEBIAN"
printf 'Package: k\nVersion: 1\nArchitecture: all\nMaintainer: fatlens\nDescription: A sample\n' > "$T/deb/DEBIAN/control"
dpkg-deb --root-owner-group -Zxz --build "$T/deb" k.deb > /dev/null

printf 'Name: k\nVersion: 1\nRelease: 1\nSummary: A sample\nLicense: MIT\nAutoReqProv: no\n%%description\nA sample\n%%install\ncp -a "$SAMPLE"/usr %%{buildroot}\n%%files\n/usr/lib/*\n' > "$T/k.spec"
SAMPLE=$T/root rpmbuild --quiet -bb "$T/k.spec" -D "_topdir $T/rpm" -D '_buildhost fatlens' -D '_binary_payload w19.zstdio' \
  -D '__os_install_post %nil' -D '_build_id_links none'
cp "$T"/rpm/RPMS/*/*.rpm k.rpm

cp -a "$T/root" "$T/app" && rm "$T/app/usr/lib/libk.so"
python3 -m zipapp "$T/app" --main k:main --python '/usr/bin/env python3' --compress --output k.pyz
(cd "$T/root" && zip -qy -r "$T/k.zip" usr)
cat ../runtime/libstatic.so "$T/k.zip" > self-extractor && zip -qA self-extractor
rm -f k.7z && (cd "$T/root" && 7z a "$OUT/k.7z" usr/lib/libk.so.1 > /dev/null)
rm -f thin.a && ar rcT thin.a ../nvidia/rdc_callee.o ../nvidia/kernels.o

# The first layer has four libraries. The second deletes one and its folder's neighbour, and replaces one.
umoci init --layout "$T/oci" && umoci new --image "$T/oci:k"
layer() { rm -rf "$T/bundle"; umoci unpack --rootless --image "$T/oci:k" "$T/bundle"; (cd "$T/bundle/rootfs" && eval "$1"); umoci repack --image "$T/oci:k" "$T/bundle"; }
OLD=$OUT/../nvidia/tiny_sm120a.cubin
layer "mkdir -p usr/lib opt/old; for to in usr/lib/libk.so.1 usr/lib/deleted.so usr/lib/linked.so opt/old/k.so; do cp '$OLD' \$to; done"
layer "rm -r usr/lib/* opt; cp '$OUT/$LIBRARY' usr/lib/libk.so.1; ln -s libk.so.1 usr/lib/linked.so"
umoci gc --layout "$T/oci"
skopeo copy -q "oci:$T/oci:k" "oci-archive:$T/oci.tar:k" && gzip -9n < "$T/oci.tar" > oci.tar.gz
skopeo copy -q "oci:$T/oci:k" "docker-archive:$T/docker.tar:k:1" && gzip -9n < "$T/docker.tar" > docker.tar.gz

clang-22 -target spirv64 -cl-std=CL2.0 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names -c src/k.cl -o k.spv
spirv-dis --raw-id k.spv | grep -E 'OpEntryPoint|LocalSize' | tr -s ' ' > k.spv.txt

python3 src/kpack.py
chmod -x k.pyz self-extractor
