"""How long a user waits, from an empty compile cache on.

python benchmarks/startup.py
"""

import os
import tempfile

from measure import measure

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["HAENGMA_CACHE"] = cache
        print("--help:", measure("--help"))
        print("GTP handshake:", measure("gtp", typed="protocol_version\nname\nlist_commands\n"))
        print("first tour:", measure("tour"))
        print("second tour:", measure("tour"))
        for size in (9, 19):
            script = f"boardsize {size}\ngenmove b\n"
            measure("gtp", typed=script)
            print(
                f"first GTP move on {size}x{size}, with 1 s of search:",
                measure("gtp", typed=script),
            )
