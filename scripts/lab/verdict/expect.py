# SPDX-License-Identifier: GPL-2.0
"""The arithmetic and the comparisons of expect lines."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from lab.host.messages import LabError

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
RELATION = re.compile(r"(?<=[\s)])(==|!=|<=|>=|<|>|~)(?=[\s(])")
RELATIONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
             ">": operator.gt, ">=": operator.ge}
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
BASELINE = "baseline"


def words_of(expression: str) -> list[str]:
    return re.findall(r"[()]|[^\s()]+", expression)


def figures_in(expression: str) -> list[str]:
    return [word for word in words_of(expression)
            if not NUMBER.fullmatch(word) and re.search(r"\w", word)]


def scenarios_in(expression: str) -> list[str]:
    """Returns the other scenarios whose figures it uses."""
    return [name.partition(":")[0] for name in figures_in(expression) if ":" in name]


def evaluate(expression: str, figures: Mapping[str, str]) -> float:
    def as_python(word: str) -> str:
        if word in ("(", ")", "+", "-", "*", "/"):
            return word
        text = word if NUMBER.fullmatch(word) else figures.get(word)
        if text is None:
            raise LabError(f"there is no figure '{word}'")
        if not NUMBER.fullmatch(text):
            raise LabError(f"{word} is '{text}', not a number")
        return repr(float(text))

    def value(node: ast.expr) -> float:
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value(node.left), value(node.right))
        return float(ast.literal_eval(node))

    try:
        return value(ast.parse(" ".join(map(as_python, words_of(expression))), mode="eval").body)
    except ZeroDivisionError:
        raise LabError("division by zero") from None
    except (SyntaxError, ValueError, TypeError):
        raise LabError(f"'{expression.strip()}' is not a sum of numbers and figures") from None


def split_comparison(line: str) -> tuple[str, str, str]:
    parts = RELATION.split(line)
    if len(parts) != 3:
        raise LabError("it needs one of == != < <= > >= ~, with spaces around it")
    return parts[0], parts[1], parts[2]


def baseline_figures(line: str) -> list[str]:
    """Returns the figures that the line compares with their recorded values."""
    return figures_in(split_comparison(line)[0]) if BASELINE in words_of(line) else []


def comparison_fault(line: str, figures: Mapping[str, str],
                     baseline: Callable[[str], float]) -> str:
    """The word baseline stands for baseline(LEFT), the recorded value of the line's left side."""
    try:
        left_text, relation, right_text = split_comparison(line)
        if baseline_figures(line):
            figures = {**figures, BASELINE: f"{Decimal(repr(baseline(left_text))):f}"}
        right_text, *tolerance = right_text.split("+-", 1) if relation == "~" else [right_text]
        left, right = evaluate(left_text, figures), evaluate(right_text, figures)
        slack = evaluate(tolerance[0], figures) if tolerance else 0.02 * max(1, abs(right))
    except LabError as error:
        return f"cannot judge '{line}': {error}"
    if abs(left - right) <= slack if relation == "~" else RELATIONS[relation](left, right):
        return ""
    used = "".join(f", {name}={figures[name]}" for name in dict.fromkeys(figures_in(line)))
    return f"not true: {line} ({left:.6g} against {right:.6g}{used})"
