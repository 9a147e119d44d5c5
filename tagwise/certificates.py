"""Checks servers against the system's certificates, where a university's proxy adds its own."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager


def system_certificates() -> ssl.SSLContext:
    """Returns a context for a client that trusts what the system trusts, and certifi's list."""
    import certifi
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


@contextmanager
def trusting_the_system() -> Iterator[None]:
    """Has the libraries that download models do the same, since they take no context."""
    import truststore

    truststore.inject_into_ssl()
    try:
        yield
    finally:
        truststore.extract_from_ssl()


def certificate_problem(error: BaseException | None, address: str) -> str | None:
    """Returns what to tell the user if a certificate that failed its check caused the error."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if error is None:
        return None
    reason = str(getattr(error, "verify_message", "") or "it cannot be verified").rstrip(".")
    return (
        f"{address} has a bad security certificate ({reason}), so nothing was sent. "
        "Whoever runs the service has to mend that. If other sites are refused too, your "
        "network's proxy is the cause: ask its helpdesk to install its certificate here."
    )
