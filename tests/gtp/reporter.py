"""A scripted engine in the manner of KataGo, in whose eyes Black always has 10 points before komi.

Its argument says for whom it reports: `BLACK`, `WHITE` or `MOVER`. It is biased when it is asked to
move, and until its advantage is turned off. With `stubborn` it takes no rules, and with `forced` no
komi. With `rash`, its lead with a komi of 20 has the wrong sign, and only its win rate is right. It
refuses a stone on J9.
"""

import sys

side, *quirks = sys.argv[1:]
komi, advantage, is_analysing = 7.5, 30, False

for line in sys.stdin:
    if is_analysing:
        print()
    command, *words = line.split()
    reply, is_analysing = "= ", command == "kata-analyze"
    if command == "known_command":
        reply += "true"
    elif command == "name":
        reply += "Reporter"
    elif command == "get_komi":
        reply += str(komi)
    elif command == "kata-get-param":
        reply += "3" if words == ["maxVisits"] else "1e+20"
    elif command == "kata-set-param":
        advantage = float(words[1])
    elif command == "komi" and float(words[0]) % 0.5:
        reply = "? komi must be an integer or half-integer"
    elif command == "komi" and "forced" not in quirks:
        komi = float(words[0])
    elif command == "kata-set-rules" and "stubborn" in quirks:
        reply = "? unknown rules"
    elif command == "play" and words[1] == "J9":
        reply = "? illegal move"
    elif command.endswith("analyze"):
        sign = 1 if side == "BLACK" or (side, words[0]) == ("MOVER", "B") else -1
        for visits, error in ((2, 5), (3, 0)):
            lead = 10 - komi - advantage - error - (0 if is_analysing else 30)
            rate = f"winrate {int(sign * lead > 0)} " if "rash" in quirks else ""
            lead *= -1 if rate and komi == 20 else 1
            reply += f"\ninfo move A1 visits 1 {rate}scoreLead {sign * lead} pv A1 B1 rootInfo"
            reply += f" visits {visits} scoreLead 0"
    print(reply, end="\n" if is_analysing else "\n\n", flush=True)
    if command == "quit":
        break
