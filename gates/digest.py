"""SHA-256, as the standard library's `random` imports its hash: hashlib would first take 5 ms to load OpenSSL."""

import sys

try:
    sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    from hashlib import sha256

__all__ = ["sha256"]
