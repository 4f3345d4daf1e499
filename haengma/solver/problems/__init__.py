"""Problems of life and death: what one asks, and its answer for people."""
