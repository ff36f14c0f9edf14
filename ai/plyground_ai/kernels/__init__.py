"""The Numba kernels. Importing these modules costs about a second, so only searchers do."""
