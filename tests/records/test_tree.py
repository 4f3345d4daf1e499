"""Whatever is read is written back, and a second pass changes nothing."""

import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from sgfmill import sgf_grammar

from haengma import HaengmaError
from haengma.records import to_sgf
from haengma.records.assemble import assemble
from haengma.records.draft import UnreadableError
from haengma.records.parsers.collection import read_sgf
from haengma.records.parsers.values import text_of
from haengma.records.reader import drafts_in
from haengma.records.record_files import RecordFile, collection_of, open_record
from haengma.records.trees.annotate import annotated
from haengma.records.trees.editor import TreeEditor
from haengma.records.trees.tree_reader import read_tree
from haengma.text import legible
from tests.records.test_fuzz import RECORDS, SERVER_RECORDS, trees
from tests.support import damaged

UNTIDY = sorted(Path(__file__).with_name("untidy").glob("*.sgf"))
# Of the wild records, sgfmill cannot read these, or does not repair their points.
NOT_STRICT = "nihon-kiin", "t-oro", "encoding-unsupported", "verbose", "human-read", "long-format"


def tree_in(data):
    return read_tree(next(drafts_in("game", data if isinstance(data, bytes) else data.encode()))[1])


def opened(data, number=1):
    return open_record([RecordFile("game", data)], number).tree


def through_the_browser(data):
    """As the page keeps and saves what it has opened."""
    return TreeEditor.of(TreeEditor(opened(data), None).flattened()).tree.to_sgf()


def outline(tree):
    """Each node's number of children and its properties, but for the name of the encoding."""
    return [
        (
            len(node.children),
            {
                name: [legible(text_of(each)) for each in values]
                for name, values in node.properties.items()
                if name != "CA"
            },
        )
        for node, _ in tree.walk()
    ]


def outline_by_sgfmill(data, encoding="utf-8"):
    """The same by a strict reader, as lists of words, since it turns tabs into spaces."""
    nodes, waiting = [], [sgf_grammar.parse_sgf_game(data.decode(encoding, "replace").encode())]
    while waiting:
        branch = waiting.pop()
        waiting += reversed(branch.children)
        for node in branch.sequence:
            texts = {
                name: [sgf_grammar.text_value(each).decode().split() for each in values]
                for name, values in node.items()
                if name != "CA"
            }
            nodes.append((len(branch.children) if node is branch.sequence[-1] else 1, texts))
    return nodes


def check(draft):
    """Both ways of writing keep the tree and the game, and write the same again."""
    try:
        game, tree = assemble(draft, ""), read_tree(draft)
    except UnreadableError:
        return None
    written = tree.to_bytes()
    saved = through_the_browser(draft.sgf or written)
    # The browser gives a move in the root a node of its own.
    for data in [written, tree.to_sgf().encode()] + ([] if tree.root.mover else [saved.encode()]):
        (again,) = read_sgf(io.BytesIO(data))
        assert not [note for note in again.notes if note.startswith(("syntax", "cut short"))]
        assert to_sgf(assemble(again, "")) == to_sgf(game) or "\ufffd" in to_sgf(game)
        assert assemble(again, "").moves == game.moves
    assert tree_in(written).to_bytes() == written
    assert outline(tree_in(tree.to_sgf())) == outline(tree)
    if not tree.root.mover:
        assert through_the_browser(saved.encode()) == saved
        assert outline(tree_in(saved)) == outline(tree)
    return tree


def check_all(data):
    try:
        drafts = [draft for _, draft in drafts_in("game", data)]
    except UnreadableError:
        return
    for draft in drafts:
        check(draft)


@st.composite
def sound_records(draw):
    """Bytes that sgfmill has written, of any tree with any text, and their encoding."""
    encoding = draw(st.sampled_from(["utf-8", "gbk", "big5", "shift_jis", "euc-kr"]))
    pieces = [*"[]\\;():\n ab", "成功", "表", "中央", ";B[aa]", "\\:"]
    texts = st.lists(st.sampled_from(pieces), max_size=6).map("".join)
    branches = [sgf_grammar.Coarse_game_tree()]
    branches[0].sequence.append({"SZ": [b"19:13"], "CA": [encoding.encode()]})
    for number in range(draw(st.integers(0, 12))):
        branch = draw(st.sampled_from(branches))
        if branch.children or draw(st.booleans()):
            branch.children.append(branch := sgf_grammar.Coarse_game_tree())
            branches.append(branch)
        point = bytes([ord("a") + number, ord("c")])
        node = {draw(st.sampled_from(["B", "W", "AB", "AE", "TR"])): [point]}
        for name in draw(st.sets(st.sampled_from(["C", "N", "DT", "PW", "LB", "MULTIGOGM"]))):
            node[name] = [sgf_grammar.escape_text(draw(texts).encode(encoding))]
        branch.sequence.append(node)
    return sgf_grammar.serialise_game_tree(branches[0]), encoding


def texts_by_sgfmill(data, encoding):
    """For bytes that are escaped one by one, as sgfmill does it."""
    whole = sgf_grammar.parse_sgf_game(data)
    waiting = [whole]
    while waiting:
        waiting += (branch := waiting.pop()).children
        for node in branch.sequence:
            for name, values in node.items():
                texts = (sgf_grammar.text_value(each).decode(encoding) for each in values)
                node[name] = [sgf_grammar.escape_text(each.encode()) for each in texts]
    return outline_by_sgfmill(sgf_grammar.serialise_game_tree(whole))


@given(sound_records())
def test_a_sound_record_is_written_back_whole(record):
    (draft,) = read_sgf(io.BytesIO(record[0]))
    assert outline_by_sgfmill(check(draft).to_sgf().encode()) == texts_by_sgfmill(*record)


# Random bytes would test the guess at their encoding, which need not be the same twice.
@seed(1)
@given(st.sampled_from([*RECORDS, *SERVER_RECORDS]).flatmap(damaged).filter(bytes.isascii) | trees)
def test_a_damaged_record_is_written_back_as_it_was_read(data):
    check_all(data if isinstance(data, bytes) else data.encode())


@pytest.mark.parametrize(
    ("name", "games", "sound"), [("wild.zip", 94, 78), ("tsumego.zip", 211, 211)]
)
def test_real_records_are_written_back_whole(real_games, name, games, sound):
    checked = compared = 0
    with zipfile.ZipFile(real_games / name) as archive:
        members = [each for each in archive.namelist() if each.lower()[-3:] in "sgf gib ngf ugi"]
        for source, draft in (it for each in members for it in drafts_in(each, archive.read(each))):
            tree, checked = check(draft), checked + 1
            reviewed = annotated(read_tree(draft), {0: "a note"}, {})
            assert annotated(tree_in(reviewed), {0: "a note"}, {}) == reviewed, source
            if draft.sgf and not any(name in source for name in NOT_STRICT):
                ours = outline_by_sgfmill(tree.to_sgf().encode())
                assert ours == outline_by_sgfmill(draft.sgf, tree.encoding), source
                compared += 1
    assert (checked, compared) == (games, sound)


@pytest.mark.parametrize("path", UNTIDY, ids=lambda path: path.stem)
def test_an_untidy_record_is_written_back_as_it_was_read(path):
    check_all(path.read_bytes())


@pytest.mark.parametrize(
    "record",
    [
        r"(;SZ[9]DT[1996-10-18,19]HA[1]AP[a\:b:1]LONGERNAME[x];B[ee]LB[aa:a\:b]C[c\:d];W[tt])",
        "(;SZ[9];B[ee](;W[cc]PB[x]RE[B+R])(;W[dd]PB[y]KM[0]))",
        "(;SZ[9]HA[2];B[cc]C[one];B[gg](;W[ee])(;W[dd]C[two]))",
        "(;SZ[9];B[ee];W[ee]C[illegal];B[zz]C[off the board](;W[aa])(;W[bb]))",
        "(;SZ[9]AB[aa:cc];AE[aa:cc]AB[aa]X1[y]C[[7k\\]]lower[z])",
    ],
)
def test_the_browser_saves_a_record_unchanged(record):
    saved = through_the_browser(record.encode())
    assert saved.replace("\n", "") == record


@pytest.mark.parametrize(
    ("record", "repaired"),
    [
        ("SZ[9];B[ee](;W[cc])(;W[gg]))", ";SZ[9];B[ee](;W[cc])(;W[gg]))"),
        (";SZ[9]AB[aa,bb](;W[C3])(;W[Pass]))", ";SZ[9]AB[aa][bb](;W[cg])(;W[]))"),
        (";SiZe[9];Black[ee]Comment[a]W[cc])", ";SZ[9];B[ee]C[a];W[cc])"),
        (";B[ee](;W[cc])(W[gg]C[a [b] c]", r";B[ee](;W[cc])(;W[gg]C[a [b\] c]))"),
        (";B[ee](;W[cc])(;W[gg]C[cut sh", ";B[ee](;W[cc])(;W[gg]C[cut sh]))"),
        (";B[ee]C[a]);W[cc])", ";B[ee]C[a];W[cc])"),
    ],
)
def test_a_repair_keeps_the_variations_and_comments(record, repaired):
    assert tree_in(f"({record}").to_sgf() == f"({repaired}\n"


@pytest.mark.parametrize(
    "record",
    [
        ";B[aa]C[not sure :-@]\n;W[bb];B[cc]",
        ";B[aa]C[@];W[bb]C[@];B[cc]C[x@];W[dd]",
        ";B[aa]C[@];W[bb]C[next];B[cc]",
        ";B[aa]C[@];W[bb]",
        ";B[aa]C[@];W[];B[cc]",
        ";B[aa];W[bb]C[the last :-@]",
        ";B[aa];C[@]W[bb];B[cc]",
        ";B[aa]C[@];WL[12.5]W[bb];B[cc]",
        ";B[aa]C[@];C[next]W[bb];B[cc]",
        ";B[aa]C[@]TR[aa];W[bb]",
        ";B[aa]C[@](;W[bb];B[cc])(;W[dd])",
        ";B[aa](;W[bb]C[@])(;W[dd];B[cc])",
        ";B[aa](;W[bb])(;W[dd]C[@];B[cc];W[ee]C[@])",
        ";B[aa]C[pine [7k\\]: :-@];W[bb];B[cc]",
        ";B[aa]C[中央@];W[bb];B[cc]",
        "HA[3];B[aa]C[@];B[bb];B[cc];W[dd]",
        "C[C:@];B[aa];W[bb]",
        "PC[C:@]SZ[9]PB[x@]PW[y];B[aa]",
        "GN[@]AB[aa][bb];W[cc]",
    ],
)
@pytest.mark.parametrize("rest", ["", "\n(;GM[1];B[ss])"])
def test_a_value_that_ends_in_a_backslash_swallows_nothing(record, rest):
    slip, right = (f"(;FF[4]{record}){rest}".replace("@", each) for each in ("\\", "\\\\"))
    drafts = [list(read_sgf(io.BytesIO(each.encode()))) for each in (slip, right)]
    ours, theirs = ([(read_tree(it).to_sgf(), it.steps) for it in each] for each in drafts)
    assert ours == theirs
    assert drafts[0][0].notes[0].startswith("syntax")


@pytest.mark.parametrize(
    "record",
    [
        r"PB[x\];B[aa]PW[y];B[bb];W[cc]",
        r"PB[x\];W[aa]PW[y];B[bb];W[cc]",
        r"PB[x\]KM[99]KM[6.5];B[bb]",
        r"PB[x\]C[y];B[bb]",
        r";B[aa]C[x\];W[dd];W[bb];B[cc]",
        r";B[aa]C[x\];B[dd];W[bb]",
        r";B[aa]C[x\])(;W[dd];W[bb]",
        r";C[x\]B[aa]W[bb]",
        r";B[aa]C[see [1\];TR[dd];W[bb]",
    ],
)
def test_text_that_only_looks_like_sgf_stays_text(record):
    data = f"(;FF[4]{record})".encode()
    assert outline_by_sgfmill(tree_in(data).to_bytes()) == outline_by_sgfmill(data)


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GBK", "Big5", "UTF-16"])
@pytest.mark.parametrize("text", ["中央", "成功]表\\", "表"])
def test_a_comment_is_read_in_any_encoding(encoding, text):
    value = text.replace("\\", "\\\\").replace("]", "\\]")
    data = f"(;CA[{encoding}]SZ[9](;B[ee]C[{value}])(;B[cc]C[{value}]))".encode(encoding)
    assert [node.comment for node, _ in opened(data).walk()] == ["", text, text]


def test_a_line_that_was_broken_inside_a_character_is_joined():
    text = "中央の黒石".encode()
    assert tree_in(b"(;C[%b\\\r\n%b])" % (text[:4], text[4:])).root.comment == "中央の黒石"


def test_big5_that_is_escaped_byte_by_byte_has_its_comments_and_variations():
    value = sgf_grammar.escape_text((text := "必也許功蓋").encode("big5"))
    data = b"(;CA[big5]SZ[9]PB[%b];B[ee]C[%b](;W[dd])(;W[cc]))" % (value, value)
    root = opened(data).root
    assert (root.text("PB"), root.children[0].comment) == (text, text)
    assert len(root.children[0].children) == 2


def test_a_review_on_pandanet_has_its_comments_and_variations():
    review = (
        "[Data]\nEE,B1,1,0\nCC,W1,2,0\n[ReviewNode]\nNODE,1,0,0,0\nNODE,2,1,5,5\n VARIATION,\n"
        "NODE,5,2,7,7\nNODE,6,1,20,20\n VARIATIONEND,\nNODE,3,2,3,3\nNODE,4,0,0,0\n"
        "[ReviewComment]\n.Comment,1\nHi\n.Comment,5\npine [2k]: one\ntwo\n"
    )
    text = tree_in(f"[Header]\nSize=9\nCoordinateType=IGS\n{review}").to_sgf()
    assert text.replace("\n", "").endswith(r"C[Hi];B[ee](;W[cg])(;W[gc]C[pine [2k\]: onetwo];B[]))")


def test_a_tree_is_refused_for_its_size_and_not_for_its_soundness():
    def record(nodes):
        return f"(;SZ[9]{'(;B[aa])' * (nodes - 1)})".encode()

    assert len(list(opened(record(20_000)).walk())) == 20_000
    with pytest.raises(HaengmaError, match="has 20,001 nodes, and may have 20,000"):
        opened(record(20_001))


def test_a_variation_at_every_move_needs_no_recursion():
    record = "(;SZ[9]" + "(;B[aa])(;W[]" * 3000 + ")" * 3001
    assert tree_in(record).to_sgf().replace("\n", "").count("(;B[aa])") == 3000


def test_one_record_of_several_files_is_opened_and_all_are_saved(games):
    texts = list(map(to_sgf, games[:3]))
    files = [RecordFile("two", "".join(texts[:2]).encode()), RecordFile("one", texts[2].encode())]
    record = open_record(files, 3)
    assert (record.records, record.name, record.tree.to_sgf()) == (3, "one", texts[2])
    assert collection_of(files, {2: "(;C[new])"}) == texts[0] + "(;C[new])" + texts[2]
    with pytest.raises(HaengmaError, match="1 to 3, not 4"):
        open_record(files, 4)
