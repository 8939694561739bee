"""From a file or a frame to a typed table in which each column has its role."""
