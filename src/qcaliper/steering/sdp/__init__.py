"""The interior-point solver for the semidefinite programs of assemblages."""
