"""The Bradley-Terry model, and the kernels that rate moves by it."""
