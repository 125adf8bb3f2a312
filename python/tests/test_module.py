"""The installed package: the module answers as its command does."""

import io
import json
import os
import signal
import subprocess
import sysconfig
import tempfile
import threading
import unittest
from pathlib import Path

import fatlens

SAMPLES = Path(__file__).parents[2] / "tests/samples"
DEMO, AMD, BEFORE, AFTER = (
    SAMPLES / name for name in ("nvidia/libdemo.so", "amd/v5-gfx90a.hsaco", "nvidia/before.so", "nvidia/after.so")
)
COMMAND = Path(sysconfig.get_path("scripts"), "fatlens")


def printed(*arguments):
    return json.loads(subprocess.run([COMMAND, *arguments, "--json"], check=True, capture_output=True).stdout)


class Answers(unittest.TestCase):
    def test_each_method_returns_what_the_command_prints(self):
        demo = fatlens.open(DEMO)
        cases = [
            (demo.summary(), []),
            (demo.targets(), ["targets"]),
            (demo.objects(kind="ptx"), ["objects", "--kind=ptx"]),
            (demo.kernels(target="sm_90"), ["kernels", "--target=sm_90"]),
            (
                demo.kernels(uses=True, where="registers>8", sort="-registers", offset=1, limit=3),
                ["kernels", "--uses", "--where=registers>8", "--sort=-registers", "--offset=1", "--limit=3"],
            ),
            (demo.kernels(group_by="template"), ["kernels", "--group-by=template"]),
            (demo.size(fit="-20%"), ["size", "--fit=-20%"]),
            (demo.occupancy(sort="-registers", limit=2), ["occupancy", "--sort=-registers", "--limit=2"]),
            (fatlens.open(BEFORE).diff(AFTER, name="mirror"), ["diff", BEFORE, AFTER, "--name=mirror"]),
            (demo.report(), ["report"]),
            (demo.check(gpu=["H100", "A100"], driver=580), ["check", "--gpu=H100,A100", "--driver=580"]),
            (demo.size(by="kind", drop="sm_80"), ["size", "--by=kind", "--drop=sm_80"]),
            (demo.grep("ldg", ignore_case=True, lines=True), ["grep", DEMO, "ldg", "-i", "--lines"]),
            (demo.code("saxpy", kind="cubin"), ["code", "--name=saxpy", "--sass"]),
            (demo.pressure("saxpy"), ["pressure", "--name=saxpy"]),
            (demo.ops("saxpy"), ["ops", "--name=saxpy"]),
            (demo.occupancy("saxpy", block=64), ["occupancy", "--name=saxpy", "--block=64"]),
            (fatlens.open(AMD).descriptor("axpy"), ["descriptor", AMD, "--name=axpy"]),
            (fatlens.open(BEFORE).diff(AFTER), ["diff", BEFORE, AFTER]),
        ]
        for answer, arguments in cases:
            with self.subTest(arguments):
                has_path = any(isinstance(argument, Path) for argument in arguments)
                self.assertNotEqual(answer.get("rows"), [])
                self.assertEqual(answer, printed(*arguments, *([] if has_path else [DEMO])))
        self.assertEqual(demo.disasm(name="saxpy")["rows"], printed("disasm", DEMO, "--name=saxpy")["rows"])
        self.assertTrue(demo.graph("saxpy")["rows"][0]["edges"])

    def test_the_gate_uses_the_baseline_that_the_command_wrote(self):
        with tempfile.TemporaryDirectory() as folder:
            config = Path(folder, "fatlens.toml")
            config.touch()
            printed("gate", BEFORE, "--update", "--config", config)
            self.assertEqual([fatlens.open(build).gate(config)["passed"] for build in (BEFORE, AFTER)], [True, False])

    def test_bytes_need_no_file(self):
        for content in (DEMO.read_bytes(), bytearray(DEMO.read_bytes()), io.BytesIO(DEMO.read_bytes()).getbuffer()):
            self.assertEqual(fatlens.open(content).kernels(), fatlens.open(str(DEMO)).kernels())

    def test_errors_have_names(self):
        demo = fatlens.open(DEMO)
        cases = [
            (fatlens.FileUnavailable, "absent", lambda: fatlens.open(SAMPLES / "absent")),
            (fatlens.UnsupportedFile, "not in a format", fatlens.open(b"words").kernels),
            (fatlens.InvalidRequest, "colour", lambda: demo.kernels(sort="colour")),
            (fatlens.InvalidRequest, "kinds.*jpeg", lambda: demo.kernels(kind="jpeg")),
            (fatlens.InvalidRequest, "limit", lambda: demo.kernels(limit=-1)),
            (fatlens.CapacityExceeded, "`limits`", fatlens.open(DEMO, limits={"kernels": 1}).kernels),
        ]
        for kind, words, call in cases:
            with self.subTest(words):
                self.assertRaisesRegex(kind, words, call)

    def test_the_command_exits_with_its_own_code(self):
        self.assertEqual(subprocess.run([COMMAND, "check", DEMO, "--gpu=sm_60"], capture_output=True).returncode, 3)

    @unittest.skipUnless(hasattr(os, "mkfifo"), "it needs a named pipe")
    def test_other_threads_run_during_a_read_and_ctrl_c_ends_it(self):
        with tempfile.TemporaryDirectory() as folder:
            pipe, writers = Path(folder, "pipe"), []
            os.mkfifo(pipe)

            def interrupt():
                # This waits until the read has begun, and the pipe stays open, so the read cannot end.
                writers.append(os.open(pipe, os.O_WRONLY))
                signal.raise_signal(signal.SIGINT)

            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=interrupt).start()
            self.assertRaises(KeyboardInterrupt, fatlens.open(pipe).kernels)
            os.close(writers[0])
