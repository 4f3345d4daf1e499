"""A kernel does what the same function does in Python, and each is translated once."""

import collections
import itertools
import logging

import numba
import numpy as np
import pytest
from llvmlite import binding, ir

from haengma.kernels import Record, cache, dot_product, field, kernel, machine_code, waiting
from haengma.rules.state import MIXER


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_own_folders", lambda: collections.defaultdict(lambda: tmp_path))


class Sheet(Record):
    before: int = field(np.int8)
    cells: np.ndarray = field(np.int16, 3, 5)


@kernel
def digest_of_range(start, stop, step):
    digest = 0
    for number in range(start, stop, step):
        digest = 31 * digest + number + 100
    return digest


@kernel
def copy_turned(source, sheet):
    for row in range(3):
        for column in range(5):
            sheet.cells[row, column] = source[column, row]


@kernel
def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


@kernel
def checked(number):
    if number < 0:
        raise ValueError("it is negative")
    return number, number > 2


@kernel
def doubled(number):
    value, is_large = checked(number)
    return 2 * value + is_large


@kernel
def is_even(number):
    return True if number == 0 else is_odd(number - 1)


@kernel
def is_odd(number):
    return False if number == 0 else is_even(number - 1)


@kernel
def mixed(numbers):
    for number in range(len(numbers)):
        numbers[number] = numbers[number] * 7 // 3 + number % 5


@kernel
def mixed_once(numbers):
    mixed(numbers)


@kernel
def mixed_twice(numbers):
    mixed(numbers)
    mixed(numbers)


@kernel
def clamped(values, low):
    return min(max(values[0], low), values[1], 200), max(values[0], values[1])


@pytest.mark.parametrize("kind", [np.uint8, np.int16, np.float32])
def test_min_and_max_take_numbers_of_mixed_types(kind):
    for first, second, low in itertools.product((0, 7, 250), (3, 255), (-1, 9)):
        expected = min(max(first, low), second, 200), max(first, second)
        assert clamped(np.array([first, second], kind), low) == expected


def test_ranges_go_either_way():
    for bounds in itertools.product(range(-4, 5), range(-4, 5), (-3, -1, 1, 2)):
        assert digest_of_range(*bounds) == digest_of_range.py_func(*bounds)


@pytest.mark.parametrize("order", ["C", "F"])
def test_an_element_is_found_in_any_layout(order):
    source, sheet = np.arange(-7, 8).reshape(5, 3).copy(order), Sheet.blank()
    copy_turned(source, sheet)
    assert sheet.cells.tolist() == source.T.tolist()
    assert sheet.before == 0


def test_a_kernel_may_call_itself_with_any_kind_of_integer():
    assert [fibonacci(kind(20)) for kind in (int, np.uint8, np.int32)] == [6765] * 3
    assert len(fibonacci.overloads) == 1


def test_two_kernels_that_call_each_other_are_refused():
    with pytest.raises(TypeError, match="is_even may call itself, but not through another"):
        is_even(4)


def test_a_result_and_an_exception_reach_the_caller():
    assert [doubled(2), doubled(3)] == [4, 7]
    with pytest.raises(ValueError, match="it is negative"):
        doubled(-1)


def test_a_large_kernel_is_translated_once_for_all_its_callers(monkeypatch):
    monkeypatch.setattr(machine_code, "_SMALL", 10)
    numbers, expected = np.arange(50), np.arange(50)
    mixed_once(numbers), mixed_twice(numbers), numba.njit(lambda each: mixed(each))(numbers)
    for _ in range(4):
        mixed.py_func(expected)
    assert numbers.tolist() == expected.tolist()
    (body,), (first,), (second,) = (
        [each.library for each in caller.overloads.values()]
        for caller in (mixed, mixed_once, mixed_twice)
    )
    for library in (first, second):
        assert library.code.result().objects[body.name] is body.code.result().objects[body.name]


def test_a_long_wait_is_not_silent(monkeypatch, caplog):
    now = itertools.count(step=2)
    monkeypatch.setattr(waiting, "_progress", waiting._Progress())
    monkeypatch.setattr(waiting, "monotonic", lambda: next(now))
    with caplog.at_level(logging.INFO, "haengma"), waiting.compiling(None):
        for _ in range(7):
            waiting.report_progress()
    assert caplog.messages[0].startswith("compiling")
    assert caplog.messages[1:] == [f"still compiling; {n} functions are done" for n in (3, 6)]


@pytest.mark.parametrize(
    ("triple", "name", "features"),
    [("arm64-apple-darwin", "apple-m1", ""), ("aarch64-linux-gnu", "neoverse-n1", "+dotprod")],
)
def test_arm_gets_its_dot_product(triple, name, features, monkeypatch):
    monkeypatch.setattr(numba.config, "CPU_NAME", name)
    monkeypatch.setattr(numba.config, "CPU_FEATURES", features)
    words, module = ir.VectorType(ir.IntType(32), 16), ir.Module()
    function = ir.Function(module, ir.FunctionType(words, [words] * 3), "product")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(dot_product.add_dot_products(builder, *function.args))
    binding.initialize_all_targets(), binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(triple).create_target_machine(name, features)
    assert machine.emit_assembly(binding.parse_assembly(str(module))).count("sdot") == 4


@kernel
def stirred(small):
    mixed = ((small & 0xFF) << 40) * MIXER + 1
    return mixed >> 32


def test_integers_wrap_round():
    """LLVM would take a product of two positive numbers to be positive, and shift in zeros."""
    for small in range(50):
        wrapped = ((small << 40) * MIXER + 1 + 2**63) % 2**64 - 2**63
        assert stirred(small) == wrapped >> 32
