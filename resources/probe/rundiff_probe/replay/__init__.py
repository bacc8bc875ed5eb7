"""One pass of `rundiff replay`. It only stores, substitutes and measures tensors; core/replay classifies them."""
