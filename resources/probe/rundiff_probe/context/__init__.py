"""Records what a module's output depends on besides its tensors: attributes, arguments, code and precision."""
