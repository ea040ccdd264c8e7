"""The quantum Wasserstein distance of order 1, and its dual, the Lipschitz constant."""
