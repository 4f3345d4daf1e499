"""The groups that cross scales. Crossing lets a plain product of gammas see things together."""

from haengma.features import fights, history, life, neighbours, pattern_features, place, threats
from haengma.features.group import crossed_group

_DISTANCE = history.DISTANCE.by(2, 3, 4, 5, 6, 7, 9, 12, 17)
_NEAR_OR_FAR = history.DISTANCE.by(2, 5, 9)
_FINE = (*range(2, 13), 14, 17, 21)
_COARSE = (2, 3, 4, 5, 7, 9, 12)
_FATE = history.FATE.by(1, 2, 3, 4, 5)
_STAGE = place.PHASE.by(0, 8, 20, 35, 50)
_LINE = place.LINE.by(1, 2, 3, 4, 5)
_LIBERTIES, _SIZES, _CROWDS = (1, 2, 3, 4, 5), (0, 1, 2, 3, 5, 9), (0, 1, 2, 3, 4, 6, 8, 11, 15, 20)

place_by_phase = crossed_group(
    "place",
    "Both lines of the move, and the phase of the game.",
    place.LINE.by(*range(1, 8)),
    place.OTHER_LINE.by(*range(1, 10)),
    place.PHASE.by(0, 3, 8, 15, 25, 35, 45, 55, 65),
)
side = crossed_group(
    "side",
    "The extension that the move makes, each way along its side.",
    place.ONE_WAY,
    place.OTHER_WAY,
    _LINE,
)

urgency = crossed_group(
    "urgency",
    "How often the largest well-known shape is played at once, and its radius.",
    pattern_features.urgency(1),
    pattern_features.RADIUS.by(3, 4, 5, 6, 7, 8, 10, 12, 14),
)
tenuki = crossed_group(
    "tenuki",
    "Whether a shape is urgent enough to leave the previous move for, in this phase.",
    pattern_features.urgency(2),
    _DISTANCE,
    _STAGE,
)
later = crossed_group(
    "later",
    "How often the shape is played later in the game, beside how often at once.",
    pattern_features.LATER.by(*range(0, 80, 8)),
    pattern_features.urgency(3),
    _STAGE,
)
opening = crossed_group(
    "opening", "How often the move is played in this very position.", pattern_features.OPENING
)

distances = crossed_group(
    "distances",
    "The distances to the last two moves, and that between them.",
    history.DISTANCE.by(*_FINE),
    history.DISTANCE_BEFORE.by(*_FINE),
    history.JUMP.by(2, 4, 6, 9),
)
earlier_distances = crossed_group(
    "earlier-distances",
    "The distances to the third and fourth last moves, and to the last.",
    history.THIRD_DISTANCE.by(*_COARSE),
    history.FOURTH_DISTANCE.by(*_COARSE),
    _NEAR_OR_FAR,
)
quiet = crossed_group(
    "quiet",
    "How long ago anybody played near the point, and how urgent its shape is.",
    history.QUIET.by(*range(1, 11), 13, 17, 24),
    pattern_features.urgency(3),
)
last_move = crossed_group(
    "last-move",
    "What the previous move did, how far away it is, and any ko.",
    history.LAST_MOVE,
    _DISTANCE,
    history.KO,
)
ko_threat = crossed_group(
    "ko-threat",
    "The enemy block that the move presses, during a ko or not.",
    history.KO,
    neighbours.ENEMY_LIBERTIES.by(*_LIBERTIES),
    neighbours.ENEMY_SIZE.by(*_SIZES),
)
fate = crossed_group(
    "fate",
    "The steps to the last two moves, if a whole block is one step.",
    _FATE,
    history.FATE_BEFORE.by(1, 2, 3, 4, 5),
    _NEAR_OR_FAR,
)

own_block = crossed_group(
    "own-block",
    "The weakest own block that the move joins, and the liberties that it has then.",
    neighbours.OWN_LIBERTIES.by(*_LIBERTIES),
    neighbours.OWN_SIZE.by(*_SIZES),
    neighbours.LIBERTIES_AFTER.by(*range(7)),
)
enemy_block = crossed_group(
    "enemy-block",
    "The weakest enemy block that the move touches, and what it would gain by playing here.",
    neighbours.ENEMY_LIBERTIES.by(*_LIBERTIES),
    neighbours.ENEMY_SIZE.by(*_SIZES),
    neighbours.ENEMY_LIBERTIES_AFTER.by(*range(7)),
)
cut = crossed_group(
    "cut",
    "How many blocks the move connects and how many it cuts, near the previous move or not.",
    neighbours.OWN_BLOCKS.by(0, 1, 2, 3),
    neighbours.ENEMY_BLOCKS.by(0, 1, 2, 3),
    _NEAR_OR_FAR,
)
ladder = crossed_group(
    "ladder",
    "Ladders against blocks with two liberties, and snapbacks.",
    fights.LADDER,
    _NEAR_OR_FAR,
    neighbours.ENEMY_LIBERTIES.by(1, 2, 3),
)
rescue = crossed_group(
    "rescue",
    "The stones that the move saves from capture, and those that the previous move threatened.",
    threats.SAVED,
    threats.IN_DANGER,
)
catch = crossed_group(
    "catch", "The stones that the move catches, in a ladder or a short net.", threats.CAUGHT
)
threat = crossed_group("threat", "The stones that the move threatens to catch.", threats.THREATENED)
exposure = crossed_group("exposure", "Whether a move in contact can be caught.", threats.EXPOSURE)
nearest = crossed_group(
    "nearest",
    "The steps to each player's nearest stone, and the line.",
    neighbours.OWN_NEAREST.by(*range(1, 8)),
    neighbours.ENEMY_NEAREST.by(*range(1, 8)),
    _LINE,
)
crowd = crossed_group(
    "crowd",
    "How many stones each player has nearby, and the phase.",
    neighbours.OWN_CROWD.by(*_CROWDS),
    neighbours.ENEMY_CROWD.by(*_CROWDS),
    _STAGE,
)

influence = crossed_group(
    "influence",
    "How strongly each player's stones reach the point.",
    life.OWN_INFLUENCE,
    life.ENEMY_INFLUENCE,
)
territory = crossed_group(
    "territory",
    "Each player's influence in fine steps, and the line.",
    life.OWN_REACH,
    life.ENEMY_REACH,
    _LINE,
)
defence = crossed_group(
    "defence",
    "The room and the size of the weakest own group nearby, and the enemy's influence.",
    life.OWN_ROOM,
    life.OWN_STAKE,
    life.ENEMY_INFLUENCE,
)
attack = crossed_group(
    "attack",
    "The room and the size of the weakest enemy group nearby, and the mover's influence.",
    life.ENEMY_ROOM,
    life.ENEMY_STAKE,
    life.OWN_INFLUENCE,
)
strength = crossed_group(
    "strength",
    "The room of each player's weakest group nearby, and the phase.",
    life.OWN_ROOM,
    life.ENEMY_ROOM,
    _STAGE,
)
eye = crossed_group(
    "eye",
    "Making an own eye and spoiling an enemy's.",
    life.OWN_EYE,
    life.ENEMY_EYE,
    history.DISTANCE.by(2, 5),
)
safety = crossed_group(
    "safety", "Playing in or next to what Benson's algorithm proves safe.", life.SAFETY
)
eye_space = crossed_group(
    "eye-space", "Playing inside an enclosed space that the solver has worked out.", life.EYE_SPACE
)
