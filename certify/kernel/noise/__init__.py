"""The questions about noise: `check --noise`, and the Lasso or stopped OMP in `pursue` and `cluster`."""
