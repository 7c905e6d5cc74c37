"""`dangbu demo`: the whole story on a bundled session, and a retrieval matrix of real hook runs."""
