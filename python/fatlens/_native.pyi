from typing import TypeAlias

_Content: TypeAlias = tuple[str, bytes] | list[str]

VERSION: str

def ask(content: _Content, request: str, other: _Content | None) -> tuple[bool, str]: ...
def command(arguments: list[str]) -> int: ...
