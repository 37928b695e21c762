"""Loaded by every Python process of the tests. It logs each use of the network, and stops any that
is not of 127.0.0.1 before the system is asked."""

import os
import sys
from pathlib import Path

# The place of the address or host among each event's arguments.
PLACES = {
    "socket.bind": 1,
    "socket.connect": 1,
    "socket.sendmsg": 1,
    "socket.sendto": 1,
    "socket.getaddrinfo": 0,
    "socket.gethostbyaddr": 0,
    "socket.gethostbyname": 0,
    "socket.getnameinfo": 0,
}


def watch(event, arguments):
    if event not in PLACES:
        return
    host = arguments[PLACES[event]]
    if isinstance(host, tuple):
        host = host[0]
    elif PLACES[event] == 1:
        # A socket file, or a socket that is connected already.
        return
    with Path(os.environ["NETWORK_LOG"]).open("a") as log:
        log.write(f"{os.getpid()} {event} {host!r}\n")
    if host != "127.0.0.1":
        raise RuntimeError(f"{event} of {host!r} is forbidden in tests")


sys.addaudithook(watch)
