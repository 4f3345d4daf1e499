"""From files to work on the shelf, and from that to a file again."""

import re
from collections.abc import Sequence

from haengma.records import Game
from haengma.records.record_files import RecordFile, collection_of, open_record
from haengma.records.trees.annotate import add_review, remove_review
from haengma.records.trees.editor import ROOT, TreeEditor
from haengma.records.trees.writer import as_tree
from haengma.study.board.editing import first_position, hide_answers
from haengma.study.board.shelf import Shelf
from haengma.study.board.work import Remarks, Work

_NOT_IN_A_NAME = re.compile(r'[\0-\x1f/\\:*?"<>|]+')
_LONGEST_NAME = 80


def start(shelf: Shelf, game: Game) -> Work:
    """New work, on a game that has no file."""
    shelf.add(work := Work(TreeEditor(as_tree(game), None)), ROOT)
    return work


def open_files(
    shelf: Shelf, files: Sequence[RecordFile], number: int = 1, resumes: bool = True
) -> tuple[Work, int]:
    """The work on one of their records, and its node. If it `resumes`, that may be earlier work."""
    for known in shelf.opened_from(files) if files else ():
        if known["number"] == number and (resumes or not known["is_touched"]):
            work = shelf.read(known["id"])
            return work, work.editor.nearest(known["node"]) if resumes else first_position(work)
    tree, name, records, repairs = open_record(files, number)
    work = Work(TreeEditor(tree, None), Remarks(name, records, list(repairs)), number=number)
    hide_answers(work)
    shelf.add(work, node := first_position(work), files)
    return work, node


def saved_file(shelf: Shelf, id: int, is_alone: bool = False) -> tuple[str, str]:
    """A name and SGF text. Unless it `is_alone`, that has all the records opened with it."""
    work = shelf.read(id)
    if is_alone or work.remarks.records == 1:
        has_players = work.header("PB") or work.header("PW")
        stem = f"{work.title} {work.header('DT')}" if has_players else _stem(work.title)
        return _file_name(stem), _with_reviews(work)
    files = shelf.files_of(id)
    latest = {each["number"]: each["id"] for each in shelf.opened_from(files)[::-1]}
    latest[work.number] = id
    replaced = {number: _with_reviews(shelf.read(each)) for number, each in latest.items()}
    stem = _stem(files[0].name) + (f" and {len(files) - 1} more" if files[1:] else "")
    return _file_name(stem), collection_of(files, replaced)


def _with_reviews(work: Work) -> str:
    """This uses up the work's tree. Where reviewed lines share a move, the main line's has it."""
    editor, tree, noted = work.editor, work.editor.tree, set[int]()
    main = set(map(editor.number_of, tree.root.line()))
    reviews = sorted(work.remarks.reviews, key=lambda each: -len(main.intersection(each.nodes)))
    paths = [editor.path_to(editor.nearest(each.nodes[-1])) for each in reviews]
    if reviews:
        remove_review(tree, kept={node for path in paths for node in path})
    for review, path in zip(reviews, paths, strict=True):
        nodes = enumerate([ROOT, *review.nodes])
        new = {move: node for move, node in nodes if node in editor and node not in noted}
        notes = {move: text for move, text in review.notes.items() if move in new}
        add_review(
            tree, path, notes, {move: it for move, it in review.lines.items() if move in new}
        )
        noted.update(new.values())
    return tree.to_sgf()


def _stem(name: str) -> str:
    return re.sub(r"\.[A-Za-z]{3}$", "", name)


def _file_name(stem: str) -> str:
    return " ".join(_NOT_IN_A_NAME.sub(" ", stem).split())[:_LONGEST_NAME] + ".sgf"
