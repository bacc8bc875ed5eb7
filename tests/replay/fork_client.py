"""usage: python -IS fork_client.py SOCKET SCRIPT [ARGUMENT]... Runs the script in fork_server.py."""

import json
import os
import socket
import sys

with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
    connection.connect(sys.argv[1])
    request = {"arguments": sys.argv[2:], "directory": os.getcwd(), "environment": dict(os.environ)}
    socket.send_fds(connection, [json.dumps(request).encode()], [0, 1, 2])
    sys.exit((connection.recv(1) or b"\1")[0])
