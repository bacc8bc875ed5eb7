"""terminal.py COMMAND [PROMPT RESPONSE]...: runs a shell command on a pseudoterminal and responds to its prompts."""

import contextlib
import os
import pty
import sys

child_pid, master_fd = pty.fork()
if child_pid == 0:
    os.execv("/bin/sh", ["sh", "-c", sys.argv[1]])
pending_exchanges = [argument.encode() for argument in sys.argv[2:]]
output_buffer = b""
with contextlib.suppress(OSError):
    while chunk := os.read(master_fd, 4096):
        sys.stdout.buffer.write(chunk)
        output_buffer += chunk
        if pending_exchanges and pending_exchanges[0] in output_buffer:
            os.write(master_fd, pending_exchanges[1] + b"\n")
            pending_exchanges, output_buffer = pending_exchanges[2:], b""
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1]))
