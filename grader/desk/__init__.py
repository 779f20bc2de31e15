"""The marking desk: the staff's pages, served on loopback."""

DEFAULT_PORT = 8800
