"""An exception for each `code` of the command's errors."""


class FatlensError(Exception):
    """A file could not be read, or a question has no answer."""

    code = ""

    def __init__(self, message: str, details: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}


class UnsupportedFile(FatlensError):
    """It is not in a format that fatlens reads."""

    code = "unsupported_target"


class FileUnavailable(FatlensError):
    """It is missing or unreadable, or not the format that it starts like."""

    code = "target_unavailable"


class CapacityExceeded(FatlensError):
    """It is past a limit as a whole."""

    code = "capacity"


class InvalidRequest(FatlensError, ValueError):
    """An argument is wrong, or a saved report is not valid."""

    code = "invalid_request"


BY_CODE: dict[str, type[FatlensError]] = {
    kind.code: kind for kind in (UnsupportedFile, FileUnavailable, CapacityExceeded, InvalidRequest)
}
