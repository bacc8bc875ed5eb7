"""Exits while a Gloo thread is still freeing a reduced tensor, which is a rare race on a loaded machine."""

import os
import threading
import time

import torch
from torch import distributed

freed_event, worker_thread_event = threading.Event(), threading.Event()


class SlowFinalizer:
    def __del__(self):
        if threading.current_thread() is not threading.main_thread():
            worker_thread_event.set()
        freed_event.set()
        deadline = time.thread_time() + 0.1
        while worker_thread_event.is_set() and time.thread_time() < deadline:
            pass
        if worker_thread_event.is_set():
            print("freed in time", flush=True)


os.environ["GLOO_SOCKET_IFNAME"] = "lo"
distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
while not worker_thread_event.is_set():
    freed_event.clear()
    total = torch.ones(2)
    total.finalizer = SlowFinalizer()
    distributed.all_reduce(total, async_op=True)
    del total
    freed_event.wait()
