"""The server's own certificate."""

import logging
import ssl
from pathlib import Path

from plyground_games import BadInput

log = logging.getLogger("plyground.tls")


class Certificate:
    def __init__(self, chain: Path, key: Path | None) -> None:
        self._chain, self._key = chain, key
        self.context = self._load(ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))

    def reload(self) -> None:
        """Use the files as they are now for new connections, unless they are broken."""
        try:
            # First on a spare one, since a failure leaves a context half changed.
            self._load(ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
            self._load(self.context)
        except BadInput as error:
            log.error("%s The old certificate stays.", error)
        else:
            log.info("The certificate was read again.")

    def _load(self, context: ssl.SSLContext) -> ssl.SSLContext:
        try:
            context.load_cert_chain(self._chain, self._key, password="")
        except OSError as error:
            files = f"{self._chain} and {self._key}" if self._key else self._chain
            reason = (
                "it needs a PEM chain, and its own key without a passphrase"
                if isinstance(error, ssl.SSLError)
                else error.strerror
            )
            raise BadInput(f"Cannot use {files} for TLS: {reason}.") from None
        return context
