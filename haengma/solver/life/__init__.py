"""Life and death: proofs of a group's fate on the real board, by proof numbers and relevance zones."""
