"""Writes two kpack archives as ROCm's description of the format has them, and a library that points to them."""

import struct
import subprocess
import tempfile
from pathlib import Path

import msgpack  # type: ignore[import-not-found]

LIBRARY = "lib/libk.so.1"


def archive(target: str, units: list[str], is_compressed: bool) -> bytes:
    images = [Path("../amd", name).read_bytes() for name in units]
    listed = [{"type": "hsaco", "ordinal": n, "original_size": len(image)} for n, image in enumerate(images)]
    index: dict[str, object] = {"toc": {f"{LIBRARY}#{n}": {target: entry} for n, entry in enumerate(listed)}}
    if is_compressed:
        frames = [subprocess.check_output(["zstd", "-c", f"--stream-size={len(one)}"], input=one) for one in images]
        body = struct.pack("<I", len(frames)) + b"".join(struct.pack("<I", len(frame)) + frame for frame in frames)
        index |= {"compression_scheme": "zstd-per-kernel", "zstd_offset": 64, "zstd_size": len(body)}
    else:
        body = b"".join(images)
        blobs = [{"offset": 64 + sum(map(len, images[:n])), "size": len(one)} for n, one in enumerate(images)]
        index |= {"compression_scheme": "none", "blobs": blobs}
    return struct.pack("<4sIQ48x", b"KPAK", 1, 64 + len(body)) + body + bytes(msgpack.packb(index))


# gfx942 lacks the second unit.
Path("gfx1100.kpack").write_bytes(archive("gfx1100", ["v5-gfx1100-clang19.hsaco", "two-notes-gfx1100.hsaco"], True))
Path("gfx942.kpack").write_bytes(archive("gfx942", ["hand-gfx942.co"], False))
with tempfile.NamedTemporaryFile() as reference:
    reference.write(msgpack.packb({"kernel_name": LIBRARY, "kpack_search_paths": ["@GFXARCH@.kpack"]}))
    reference.flush()
    section = f"--add-section=.rocm_kpack_ref={reference.name}"
    subprocess.check_call(["objcopy", section, "../runtime/libstatic.so", "libkpacked.so"])
Path("libkpacked.so").chmod(0o644)
