"""Problems as clauses. Nothing here solves; `encodings/` at the top of the repository has the specifications."""
