"""What Oriel raises. Each message names the file, the cause and the remedy."""


class Error(Exception):
    """The base of all the others."""


class OptionError(Error, ValueError):
    """The request is wrong, whatever the files hold."""


class NotFoundError(Error, FileNotFoundError):
    """A file or model does not exist."""


class BadFileError(Error):
    """A file is damaged or of a kind that Oriel does not read."""


class TooLargeError(Error):
    """Input is past a stated limit, or past the device's."""


class ReadWriteError(Error, OSError):
    """Reading, writing or downloading failed."""


class UnavailableError(Error):
    """A GPU, encoder or model is absent or has failed."""


class OrielWarning(UserWarning):
    """Something looks wrong, but does not stop the work."""
