"""The errors that are the user's to mend."""


class InputError(ValueError):
    """Bad input. The message is one line, in the user's words, that says where and what to do."""


def damaged_model(cause: str) -> InputError:
    return InputError(f"The model is damaged ({' '.join(cause.split())[:200]}). Copy it again, or retrain.")
