"""Applies the setting trace_compiled: traces the module calls inside torch.compile regions."""
