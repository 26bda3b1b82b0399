"""Listening on a port, and stopping without dropping a request."""

from __future__ import annotations

import ipaddress
import os
import signal
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from guardrail.errors import Diagnostic, InputError

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # longer than clients and load balancers wait, so that they close first


def secret(variable: str) -> str | None:
    """Keys come from the environment, since other users can read a command line."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that cannot be sent; copy it again")
    return key or None


def listen(host: str, port: int, *, keyed: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)[0]
        if not keyed and not ipaddress.ip_address(address[0]).is_loopback:
            message = f"listening on {host} needs an API key, since callers supply trusted facts"
            raise InputError(Diagnostic(message, help="set GUARDRAIL_API_KEY"))
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        message = f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
        raise InputError(Diagnostic(message, help="choose another --host or --port")) from None
    # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)


def stop_on_signals(server: uvicorn.Server) -> None:
    """uvicorn finishes its requests, then raises the signal again. That must not be a failure."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)


def reload_on_hangup(reload: Callable[[], object]) -> None:
    if hasattr(signal, "SIGHUP"):
        signal.signal(
            signal.SIGHUP, lambda *_: threading.Thread(target=reload, daemon=True).start()
        )
