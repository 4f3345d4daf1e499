"""Life and death: proofs of a group's fate on the real board, with relevance zones."""
