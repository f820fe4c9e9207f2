"""`testworth prove`: the one part that runs a repository's code. Nothing of the App may import it."""


class CannotProve(Exception):
    """The message is one line that names the cause."""
