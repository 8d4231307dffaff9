"""Use the machine fully without letting its number of cores change a result."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import cache

import torch

from baseline.errors import BaselineError

Mapper = Callable[[Callable, Iterable], Iterable]

_METAL = threading.Lock()


@cache
def device_named(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = "cuda" if available["cuda"] else "cpu"
    if not available[name]:
        raise BaselineError(f"PyTorch finds no {name} device.", "Leave out --device.")
    if name == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # PyTorch's condition for repeatable LSTMs
        torch.backends.cudnn.deterministic = True
    return torch.device(name)


@cache
def fast_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 only where the processor has instructions for it: emulating it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def compute_alone() -> None:
    """Keep this thread's kernels on one core, where sums have one order."""
    torch.set_num_threads(1)


@contextmanager
def working_on(name: str, threads: int) -> Iterator[tuple[torch.device, Mapper]]:
    """Yield a device and a `map` for it. A GPU gets one thread: it gains nothing by more, and Metal crashes."""
    device = device_named(name)
    with _METAL if device.type == "mps" else nullcontext(), lanes(threads if device.type == "cpu" else 1) as each:
        yield device, each


@contextmanager
def lanes(count: int) -> Iterator[Mapper]:
    """Yield a `map` over this many threads. The work is cut the same way for any number, so the sums are too."""

    def prepare() -> None:
        compute_alone()
        torch.set_flush_denormal(True)  # an LSTM's fading gradients are otherwise slow to multiply

    if count > 1:
        with ThreadPoolExecutor(count, initializer=prepare) as threads:
            compute_alone()
            yield threads.map
        return

    def in_turn(work: Callable, items: Iterable) -> list:
        prepare()
        try:
            return [work(item) for item in items]
        finally:
            torch.set_flush_denormal(False)

    yield in_turn
