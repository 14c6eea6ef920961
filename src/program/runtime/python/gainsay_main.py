"""Runs a script as a server, or once as a generator whose clock and entropy derive from a seed."""

from __future__ import annotations

import os
import sys

MODULES_AT_START = set(sys.modules)


def main() -> None:
    mode = os.environ.pop("GAINSAY_SERVER", None)
    seed = os.environ.pop("GAINSAY_SEED", None)
    is_generator = os.environ.pop("GAINSAY_GENERATOR", None) is not None
    is_steered = os.environ.pop("GAINSAY_CHOICES", None) is not None
    is_under_test = os.environ.pop("GAINSAY_LENIENT", None) is None

    # Neither the user's folder nor our sealed one may change.
    sys.dont_write_bytecode = True
    from gainsay_entropy import Entropy
    from gainsay_script import Script

    if mode == "rewind":
        import gainsay_rewind
    elif mode:
        import gainsay_fork
    if is_steered:
        import gainsay_choices

    entropy = Entropy() if is_generator else None
    _, path, *arguments = sys.argv
    script = Script(path, entropy, gainsay_choices.Choices() if is_steered else None)
    if mode == "rewind":
        gainsay_rewind.serve(script)
    elif mode:
        gainsay_fork.serve(script, is_under_test)
    script.leave_as_usual(script.run(arguments, int(seed or 0)))


if __name__ == "__main__":
    main()
