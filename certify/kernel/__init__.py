"""Trusted: the certificate format and its rules. The only place where a verdict is made."""
