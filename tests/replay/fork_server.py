"""Runs scripts in forks of one process that has imported PyTorch, since a replay starts a script up to twelve times.

usage: fork_server.py SOCKET [MODULE_TO_IMPORT]...
fork_client.py stands in for the Python interpreter. The server exits when its stdin is closed.
"""

import atexit
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback


def exit_with_client(connection):
    connection.recv(1)
    os._exit(1)


def run_script(connection):
    message, descriptors, _, _ = socket.recv_fds(connection, 1 << 20, 3)
    request = json.loads(message)
    threading.Thread(target=exit_with_client, args=[connection], daemon=True).start()
    for target, descriptor in enumerate(descriptors):
        os.dup2(descriptor, target)
    os.chdir(request["directory"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.argv = request["arguments"]
    sys.path[:1] = [os.path.dirname(sys.argv[0]), *os.environ["PYTHONPATH"].split(":")]
    atexit._clear()
    importlib.import_module("rundiff_probe.attach").install_on_torch_import()
    status = 0
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as exit_request:
        status = exit_request.code or 0
    except Exception as error:
        traceback.print_exc()
        status, sys.last_value = 1, error
    atexit._run_exitfuncs()
    sys.stdout.flush()
    connection.send(bytes([status]))


def main():
    for name in ["torch._dynamo", *sys.argv[2:]]:
        importlib.import_module(name)
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(sys.argv[1])
    listener.listen()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("ready", flush=True)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                try:
                    run_script(connection)
                finally:
                    os._exit(0)


if __name__ == "__main__":
    main()
