"""A file, and the questions that can be asked of it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._errors import BY_CODE, FatlensError, FileUnavailable

Answer: TypeAlias = dict[str, Any]
_Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = _Path | bytes | bytearray | memoryview | Iterable[_Path]
_Words: TypeAlias = str | Iterable[str] | None


def open(source: Source, *, jobs: int | None = None, limits: Mapping[str, int] | None = None) -> File:
    """Takes a binary, a package, a folder or a saved report; several paths; or the bytes of one file."""
    return File(source, jobs=jobs, limits=limits)


def _words(given: _Words) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _filters(
    target: _Words, name: _Words = None, kind: _Words = None, member: _Words = None, id: _Words = None
) -> dict[str, list[str]]:
    given = {"targets": target, "names": name, "kinds": kind, "members": member, "ids": id}
    return {field: _words(value) for field, value in given.items()}


class File:
    """Each method reads what it needs, and returns what the command of its name prints with `--json`.

    A filter takes one value or several. `name` and `member` may have the wildcard `*`.
    """

    def __init__(self, source: Source, *, jobs: int | None = None, limits: Mapping[str, int] | None = None) -> None:
        self._settings = {"jobs": jobs, "limits": dict(limits or {})}
        self._content: tuple[str, bytes] | list[str]
        if isinstance(source, (bytes, bytearray, memoryview)):
            self._content = ("<bytes>", bytes(source))
            return
        self._content = [os.fspath(path) for path in ([source] if isinstance(source, (str, os.PathLike)) else source)]
        for path in self._content:
            try:
                os.stat(path)
            except OSError as error:
                raise FileUnavailable(f"{path} cannot be read: {error.strerror}.", {"path": path}) from error

    def __repr__(self) -> str:
        return f"<fatlens.File {self._content if isinstance(self._content, list) else self._content[0]}>"

    def _ask(
        self, question: str, fields: Answer, offset: int = 0, limit: int | None = None, other: File | None = None
    ) -> Answer:
        request = json.dumps({"question": {question: fields}, "offset": offset, "limit": limit, **self._settings})
        is_answer, text = _native.ask(self._content, request, other._content if other else None)
        value: Answer = json.loads(text)
        if not is_answer:
            raise BY_CODE.get(value["code"], FatlensError)(value["message"], value["details"])
        return value

    def _rows(
        self,
        collection: str,
        filters: dict[str, list[str]],
        listing: tuple[_Words, _Words, _Words, _Words],
        window: tuple[int, int | None],
        uses: bool = False,
    ) -> Answer:
        words = dict(zip(("conditions", "sort", "fields", "group_by"), map(_words, listing), strict=True))
        return self._ask("rows", {"collection": collection, "filters": filters, "uses": uses, **words}, *window)

    def summary(self) -> Answer:
        """What is in it, in a sentence and by target."""
        return self._ask("summary", {})

    def targets(self, *, target: _Words = None, kind: _Words = None, member: _Words = None) -> Answer:
        """The GPUs that there is code for."""
        return self._rows("targets", _filters(target, None, kind, member), (None, None, None, None), (0, None))

    def objects(
        self,
        *,
        target: _Words = None,
        kind: _Words = None,
        member: _Words = None,
        where: _Words = None,
        sort: _Words = None,
        fields: _Words = None,
        group_by: _Words = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Answer:
        """The images, and the containers that hold them."""
        filters = _filters(target, None, kind, member)
        return self._rows("objects", filters, (where, sort, fields, group_by), (offset, limit))

    def kernels(
        self,
        *,
        target: _Words = None,
        name: _Words = None,
        kind: _Words = None,
        member: _Words = None,
        uses: bool = False,
        where: _Words = None,
        sort: _Words = None,
        fields: _Words = None,
        group_by: _Words = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Answer:
        """The kernels with their figures, as in `kernels(where="spills>0", sort="-registers")`."""
        filters = _filters(target, name, kind, member)
        return self._rows("kernels", filters, (where, sort, fields, group_by), (offset, limit), uses)

    def report(self, *, ptx_text: bool = False) -> Answer:
        """Everything. Saved as JSON, it opens again without the binary."""
        return self._ask("report", {"ptx_text": ptx_text})

    def check(self, gpu: str | Iterable[str], *, driver: str | int | None = None, member: _Words = None) -> Answer:
        """Whether each library runs on these GPUs, and from which driver on."""
        version = None if driver is None else str(driver)
        return self._ask("check", {"gpus": _words(gpu), "driver": version, "members": _words(member)})

    def size(
        self,
        *,
        by: str = "target",
        member: _Words = None,
        duplicates: bool = False,
        drop: _Words = None,
        compress: bool = False,
        estimate: bool = False,
        fit: str | None = None,
        limit: int | None = None,
    ) -> Answer:
        """Where the bytes go, and what dropping targets or compressing would save."""
        fields = {"by": by, "members": _words(member), "duplicates": duplicates, "drop": _words(drop)}
        return self._ask("size", {**fields, "compress": compress, "estimate": estimate, "fit": fit}, limit=limit)

    def diff(
        self,
        new: File | Source,
        *,
        target: _Words = None,
        name: _Words = None,
        kind: _Words = None,
        member: _Words = None,
    ) -> Answer:
        """What changed from this file to `new`."""
        filters = _filters(target, name, kind, member)
        return self._ask("diff", {"filters": filters}, other=new if isinstance(new, File) else File(new))

    def gate(self, config: _Path = "fatlens.toml") -> Answer:
        """Whether it keeps to these rules and their baseline, which only the command writes."""
        return self._ask("gate", {"config": os.fspath(config)})

    def disasm(
        self,
        *,
        target: _Words = None,
        name: _Words = None,
        member: _Words = None,
        id: _Words = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Answer:
        """A row for each instruction of machine code. A library has millions, so give a name or a limit."""
        return self._ask("disasm", {"filters": _filters(target, name, None, member, id)}, offset, limit)

    def grep(
        self,
        regex: str,
        *,
        ignore_case: bool = False,
        lines: bool = False,
        target: _Words = None,
        name: _Words = None,
        kind: _Words = None,
        member: _Words = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> Answer:
        """The functions whose instructions match, or with `lines` those instructions."""
        fields = {"regex": regex, "ignore_case": ignore_case, "lines": lines}
        return self._ask("grep", {**fields, "filters": _filters(target, name, kind, member)}, offset, limit)

    def code(self, name: _Words = None, *, target: _Words = None, kind: _Words = None, id: _Words = None) -> Answer:
        """Each instruction with its block, its live registers and its source line."""
        return self._ask("code", {"filters": _filters(target, name, kind, None, id)})

    def graph(self, name: _Words = None, *, target: _Words = None, kind: _Words = None, id: _Words = None) -> Answer:
        """The blocks of each function, and the edges between them."""
        return self._ask("graph", {"filters": _filters(target, name, kind, None, id)})

    def pressure(self, name: _Words = None, *, target: _Words = None, id: _Words = None) -> Answer:
        """Where each kernel needs most registers, and what they hold."""
        return self._ask("pressure", {"filters": _filters(target, name, None, None, id)})

    def ops(
        self, name: _Words = None, *, target: _Words = None, kind: _Words = None, id: _Words = None, mix: bool = False
    ) -> Answer:
        """Memory moves, atomics and synchronisations, or the instruction mix. `kind` is that of the image."""
        return self._ask("ops", {"filters": _filters(target, name, kind, None, id), "mix": mix})

    def occupancy(
        self,
        name: _Words = None,
        *,
        target: _Words = None,
        id: _Words = None,
        block: int | None = None,
        dynamic_shared: int = 0,
        sort: str | None = None,
        limit: int | None = None,
    ) -> Answer:
        """How many warps of each kernel fit at once, and what limits that."""
        launch = {"block": block, "dynamic_shared_bytes": dynamic_shared, "sort": sort}
        return self._ask("occupancy", {"filters": _filters(target, name, None, None, id), **launch}, limit=limit)

    def descriptor(self, name: _Words = None, *, target: _Words = None, id: _Words = None) -> Answer:
        """Every field of the descriptors of AMDGPU kernels."""
        return self._ask("descriptor", {"filters": _filters(target, name, None, None, id)})
