"""One folder a question. Each returns a section of the result, and findings without words."""
