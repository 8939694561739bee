"""The two ways in which an audit stops on purpose."""


class InputError(ValueError):
    """The data or the options are wrong. The message names the cause and the fix.

    Example:
        try:
            auditor.audit("readmission.csv", target="readmited")
        except auditor.InputError as error:
            print(error)
    """


class MachineError(RuntimeError):
    """The machine lacks something that the audit needs. The message says how to get it.

    Example:
        result = auditor.load("readmission-audit.json")
        try:
            result.save("review.pdf")
        except auditor.MachineError:
            result.save("review.html")
    """
