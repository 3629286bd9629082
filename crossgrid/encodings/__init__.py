"""Problems as clauses. Nothing here solves. The specifications are in the top-level `encodings/`."""
