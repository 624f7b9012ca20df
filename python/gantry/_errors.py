"""The exceptions: one class for each of the library's statuses."""


class Error(Exception):
    """A call failed. `reason` is a stable name to test, and `vendor_code` the driver's or system's own, or 0."""

    def __init__(self, message: str, reason: str, vendor_code: int = 0) -> None:
        super().__init__(message, reason, vendor_code)
        self.message = message
        self.reason = reason
        self.vendor_code = vendor_code

    def __str__(self) -> str:
        return self.message


class UsageError(Error, ValueError):
    """The call is malformed on any device."""


class RefusedError(Error):
    """The launch doesn't suit this kernel or this device. Nothing ran."""


class ArgumentError(RefusedError, TypeError, ValueError):
    """An argument has the wrong type, value, layout or device."""


class UnsupportedError(Error):
    """The device lacks the feature."""


class NotFoundError(Error, LookupError):
    """There is no such device, file, kernel or compiler."""


class ProgramError(Error):
    """The program doesn't compile, or is damaged. The message holds the compiler's log."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class DeviceError(Error):
    """A kernel, the driver or the system failed."""


class CheckError(Error):
    """A checked device found a fault in the program. The device is still usable."""


_BY_STATUS = {
    1: UsageError,
    2: RefusedError,
    3: UnsupportedError,
    4: NotFoundError,
    5: ProgramError,
    6: OutOfMemoryError,
    7: DeviceError,
    8: CheckError,
}


def from_status(status: int, reason: str, message: str, vendor_code: int) -> Error:
    """The exception for the library's record of a failure."""
    kind = ArgumentError if reason == "argument_mismatch" else _BY_STATUS[status]
    return kind(message, reason, vendor_code)


def about(subject: str, complaint: str, reason: str, cause: BaseException | None = None) -> Error:
    """The exception for a value that the binding itself refuses."""
    kind = UsageError if reason == "invalid_argument" else ArgumentError
    detail = f": {str(cause).strip().partition(chr(10))[0]}" if cause is not None else ""
    error = kind(f"{subject} {complaint}{detail}", reason)
    error.__cause__ = cause
    return error


def index_of(value: object, choices: tuple[object, ...], name: str) -> int:
    """The place of an option's value among its choices, which are in the order of the library's constants."""
    if value not in choices:
        raise about(name, f"must be one of {', '.join(map(repr, choices))}, not {value!r}", "invalid_argument")
    return choices.index(value)
