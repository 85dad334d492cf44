"""Runs SOURCE with exact division and roots of large whole numbers, and names the line that needed them."""

import ast
import decimal
import math
import sys
from typing import Any

SOURCE: list[int]
LARGE = 2**50
EXACT = decimal.Context(prec=80)
told = False


def is_large(*numbers: Any) -> bool:
    global told
    if not all(type(number) is int for number in numbers) or max(map(abs, numbers)) < LARGE:
        return False
    if not told:
        print("changed line", sys._getframe(2).f_lineno, file=sys.stderr)
    told = True
    return True


def divide(a: Any, b: Any) -> Any:
    return EXACT.divide(a, b) if is_large(a, b) else a / b


def power(a: Any, b: Any) -> Any:
    return EXACT.sqrt(a) if type(b) is float and b == 0.5 and is_large(a) else a**b


def root(a: Any, plain: Any = math.sqrt) -> Any:
    return EXACT.sqrt(a) if is_large(a) else plain(a)


class Exact(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = {"Div": "_divide", "Pow": "_power"}.get(type(node.op).__name__)
        if name is None:
            return node
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [node.left, node.right], []), node)


vars(math)["sqrt"] = root
decimal.getcontext().prec = EXACT.prec
tree = ast.fix_missing_locations(Exact().visit(ast.parse(bytes(SOURCE))))  # noqa: F821
exec(compile(tree, "solution", "exec"), {"__name__": "__main__", "_divide": divide, "_power": power})
