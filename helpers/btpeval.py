"""Serves a scheme written in Python to `btpeval evaluate --scheme 'exec:python3 mine.py'`.

btpeval puts this file on PYTHONPATH. docs/your-scheme.md shows its use, and docs/protocol.md the messages.
"""

import functools
import inspect
import json
import os
import struct
import sys
from typing import BinaryIO, Callable, List, Optional, Tuple

import numpy as np

_REQUEST = struct.Struct("<5I")


@functools.lru_cache(maxsize=None)
def _replies() -> BinaryIO:
    """Takes standard output for the replies, and sends whatever else is printed to standard error."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return replies


if os.environ.pop("BTPEVAL_PROTOCOL", None):
    _replies()


def _sources() -> List[str]:
    """The script and the modules beside it, so that btpeval notices when they are edited."""
    folder = os.path.dirname(os.path.abspath(sys.argv[0])) + os.sep
    paths = (inspect.getattr_static(module, "__file__", None) for module in list(sys.modules.values()))
    files = {os.path.abspath(path) for path in paths if isinstance(path, str)}
    return sorted(path for path in files if path.startswith(folder) and "site-packages" not in path)


def _encode(codes: np.ndarray, output: str) -> Tuple[int, np.ndarray]:
    """Bits a value, and the values."""
    if codes.ndim != 2 or codes.dtype.kind not in "biuf":
        sys.exit(
            f"protect() returned the wrong shape or type: {codes.shape} of {codes.dtype}. "
            "Return a matrix of real numbers, one row for each row of features."
        )
    if output == "bits" and (codes.dtype == bool or ((codes == 0) | (codes == 1)).all()):
        return 1, np.packbits(codes.astype(bool, copy=False), axis=1, bitorder="little")
    return 32, codes.astype("<f4")


def serve(
    protect: Callable[..., np.ndarray],
    *,
    name: Optional[str] = None,
    output: str = "bits",
    alphabet: Optional[int] = None,
    distance: Optional[str] = None,
    prefix_codes: bool = False,
) -> None:
    """Answers btpeval with `protect(features, key)` until the run ends.

    `features` is a float64 matrix, one sample a row; return one code a row. `key` is a whole number below 2**32.
    If `protect` has a parameter named `length`, it gets the code length asked for with --bits, and one named
    `key_bytes` gets the whole key.

    output: "bits", "symbols" (whole numbers below `alphabet`) or "reals".
    distance: "hamming", "cosine", "euclidean" or "manhattan"; by default the first, or for reals the second.
    prefix_codes: a shorter code is a prefix of a longer one, so only the longest need be computed.
    """
    if sys.stdin.isatty():
        sys.exit(f"Run this through btpeval: btpeval check 'exec:python3 {sys.argv[0]}'")
    requests, replies = sys.stdin.buffer, _replies()
    parameters = inspect.signature(protect).parameters
    greeting = {
        "name": name or os.path.splitext(os.path.basename(sys.argv[0]))[0],
        "output": output,
        "alphabet": None if alphabet is None else int(alphabet),
        "distance": distance,
        "takesLength": "length" in parameters,
        "prefixCodes": prefix_codes,
        "sources": _sources(),
    }
    declared = {field: value for field, value in greeting.items() if value is not None}
    replies.write(f"BTPEVAL 1 {json.dumps(declared)}\n".encode())
    replies.flush()

    while header := requests.read(_REQUEST.size):
        rows, columns, length, key, key_size = _REQUEST.unpack(header)
        extras = {"length": length, "key_bytes": requests.read(key_size)}
        features = np.frombuffer(requests.read(4 * rows * columns), "<f4").reshape(rows, columns).astype(float)
        wanted = {extra: value for extra, value in extras.items() if extra in parameters}
        codes = np.asarray(protect(features, key, **wanted))
        width, values = _encode(codes, output)
        replies.write(b"CODE" + struct.pack("<3I", *codes.shape, width) + values.tobytes() + b"DONE")
        replies.flush()
