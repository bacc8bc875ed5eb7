"""Locates the elements of sharded tensors in their global tensors, without communication."""
