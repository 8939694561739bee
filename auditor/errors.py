"""The two ways in which an audit stops on purpose."""


class InputError(ValueError):
    """The data or the options are wrong. The message names the cause and the fix."""


class MachineError(RuntimeError):
    """The machine lacks something that the audit needs. The message says how to get it."""
