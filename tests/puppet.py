"""A scripted GTP engine. Its arguments are its answers to `genmove`, after which it passes.

Besides a vertex or `resign`, an answer may be `crash`, `hang`, `babble`, `refuse` or `slow`.
`dead=A1` names a dead stone, `cleanup=A1` is a move for the cleanup, and `log=FILE` keeps the
commands. With `teach`, it labels every position alike; if `stubborn`, it takes no rules.
"""

import sys
import time

options = dict(word.split("=") for word in sys.argv[1:] if "=" in word)
script = [word for word in sys.argv[1:] if "=" not in word]
moves, area = [], 0

for line in sys.stdin:
    if "log" in options:
        with open(options["log"], "a") as log:  # noqa: PTH123
            log.write(line)
    command, *arguments = line.split()
    reply = "= "
    if command == "boardsize":
        sides = [int(side) for side in arguments[0].split(":")]
        area = sides[0] * sides[-1]
    elif command == "clear_board":
        moves, cleanup = list(script), options.get("cleanup", "").split()
    elif command == "known_command":
        reply += str(arguments[0] != "kata-raw-nn" or "teach" in script).lower()
    elif command in ("name", "version"):
        reply += {"name": "Puppet", "version": "1"}[command]
    elif command == "kata-set-rules" and "stubborn" in script:
        reply = "? unknown rules"
    elif command == "final_status_list":
        reply += options.get("dead", "")
    elif command == "kata-raw-nn":
        reply += f"whiteLoss 0.75\nwhiteLead -2\npolicy\n1{' NAN' * (area - 1)}\npolicyPass 0"
        reply += f"\nwhiteOwnership\n-1{' 0.5' * (area - 1)}"
    elif command == "kgs-genmove_cleanup":
        reply += cleanup.pop(0) if cleanup else "pass"
    elif command == "genmove":
        move = moves.pop(0) if moves else "pass"
        if move == "crash":
            sys.exit("out of tea")
        time.sleep({"hang": 600, "slow": 1.1}.get(move, 0))
        reply = {"babble": "hello", "refuse": "? no", "slow": "= pass"}.get(move, reply + move)
    print(reply, end="\r\n\r\n", flush=True)
    if command == "quit":
        break
