"""Records the tensors of each training step: patches PyTorch, and passes what it sees to the native library."""
