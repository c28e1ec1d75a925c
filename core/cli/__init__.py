"""fourfold-cli: the same analysis with no window."""

import gc


def console() -> int:
    """The command's entry point. One short run gains nothing from collecting garbage, at start-up or at exit."""
    gc.disable()
    from core.cli.run import main

    status = main()
    gc.freeze()
    return status
