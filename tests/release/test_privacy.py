"""No dependency reaches for the network. Attempts are seen, and stopped, before they are made."""

import subprocess
import sys

WATCHING = """
import importlib, pkgutil, sys

tried = []

def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "subprocess.Popen"):
        tried.append(event)
        raise OSError("stopped by the test")

sys.addaudithook(watch)
import guardrail
for module in pkgutil.walk_packages(guardrail.__path__, "guardrail."):
    if not module.name.startswith(("guardrail.integrations.", "guardrail.__main__")):
        importlib.import_module(module.name)
guardrail.Guard("example:leave").check("Am I eligible?", "Yes.")
{more}
print(tried)
"""


def attempts(more=""):
    command = [sys.executable, "-c", WATCHING.format(more=more)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_loading_everything_and_checking_connects_to_nothing():
    assert attempts() == "[]"


def test_an_attempt_would_be_seen():
    more = "import socket\ntry: socket.create_connection(('127.0.0.1', 9))\nexcept OSError: pass"
    assert "socket.getaddrinfo" in attempts(more)
