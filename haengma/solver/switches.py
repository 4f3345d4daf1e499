"""`ProofTechniques`, as kernels read them."""

import numpy as np

from haengma.kernels import Record, field
from haengma.solver.proof_settings import ProofTechniques

Switches = type("Switches", (Record,), {name: field(np.bool_) for name in vars(ProofTechniques())})
