"""The limits on input. Each is far above any real file, and keeps time and memory bounded."""

from haengma.rules.state import MAX_MOVES

MIB = 2**20

MAX_RECORD_BYTES = 16 * MIB  # one game, with its comments and variations
MAX_SKIPPED_BYTES = 128 * MIB  # how far the end of a longer one is looked for
MAX_STEPS = MAX_MOVES  # its moves and setup stones together
MAX_NESTING = 2 * MAX_MOVES  # its variations; some servers open a new one at every move
MAX_MEMBER_BYTES = 256 * MIB  # one member of an archive, unpacked
MAX_ARCHIVE_DEPTH = 4  # archives and compression, one inside another
MAX_HEADER_BYTES = 1000  # a name, a result or the like; the rest is cut off
