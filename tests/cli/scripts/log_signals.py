"""Appends the number of each signal that it receives to the file `signals`, and exits when the file `exit` appears."""

import os
import signal
import sys
from pathlib import Path

SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM}

if "--own-group" in sys.argv:
    os.setpgid(0, 0)
signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
Path("ready").touch()
with open("signals", "a", buffering=1) as log:
    while not Path("exit").exists():
        if received := signal.sigtimedwait(SIGNALS, 0.02):
            print(received.si_signo, file=log)
sys.exit(7)
