"""What several readers refuse, in the same words, and the limits that they share."""

from topple.common.errors import ToppleError

MAX_BYTES = 2 << 30  # Of a file, and of what it unpacks to.
MAX_DEPTH = 200  # Of nested nodes.
MAX_INSTANCES = 200_000


def cut_off(detail: str) -> ToppleError:
    return ToppleError(f"It is cut off: {detail}; download or export it again.")


def damaged(detail: str) -> ToppleError:
    return ToppleError(f"It is damaged: {detail}; export the model again.")


def unsupported(feature: str, remedy: str = "export it as a plain mesh, such as STL") -> ToppleError:
    return ToppleError(f"It uses {feature}, which is not supported; {remedy}.")


def needs_extra(what: str) -> ToppleError:
    return ToppleError(f'Reading {what} needs an extra library; in Topple\'s folder run: pip install ".[formats]"')


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise ToppleError(
            f"It holds {count / 2**30:,.1f} GiB of data, past the limit of {MAX_BYTES >> 30} GiB; "
            "decimate it, or export it as a binary STL."
        )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ToppleError(
            f"Its nodes contain themselves, or are nested past the limit of {MAX_DEPTH}; "
            "flatten the hierarchy and export it again."
        )
