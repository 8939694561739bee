"""A model that the user fitted: loading it, giving it its columns, and scoring a table with it."""
