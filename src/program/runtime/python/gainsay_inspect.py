"""Checks a script's syntax, and prints what gainsay needs to know, each item ended by a NUL.

The items are the real interpreter, its implementation, and the modules beside the script that it
imports, directly or not. Unlike the rest of the runtime, this works on Python 3.6.
"""

import os
import sys
from types import CodeType


def compile_file(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def imports_in(code: CodeType) -> "set[str]":
    """The top-level names of the modules that the code has an import statement for."""
    from opcode import EXTENDED_ARG, opmap

    found = set()
    argument = 0
    instructions = code.co_code
    for operation, low_byte in zip(instructions[::2], instructions[1::2]):
        argument = argument << 8 | low_byte
        if operation == opmap["IMPORT_NAME"] and argument < len(code.co_names):
            found.add(code.co_names[argument].partition(".")[0])
        if operation != EXTENDED_ARG:
            argument = 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found |= imports_in(constant)
    return found - {""}


def files_of(name: str, folder: str) -> "list[str]":
    """The sources of a module or package in the folder."""
    path = os.path.join(folder, name)
    if os.path.isfile(path + ".py"):
        return [path + ".py"]
    walk = os.walk(path)
    return [os.path.join(at, file) for at, _, files in walk for file in files if file[-3:] == ".py"]


def follow_imports(script: str, code: CodeType) -> "tuple[list[str], set[str]]":
    """The files beside the script that it imports, and the names of the other modules."""
    folder = os.path.dirname(script)
    local: set[str] = set()
    others: set[str] = set()
    pending = [code]
    while pending:
        for name in imports_in(pending.pop()):
            files = files_of(name, folder)
            if not files:
                others.add(name)
            for file in set(files) - local - {script}:
                local.add(file)
                try:
                    pending.append(compile_file(file))
                except (SyntaxError, ValueError, OSError):
                    continue  # the script reports this itself, if it does import the file
    return sorted(local), others


def main() -> None:
    script = sys.argv[1]
    try:
        code = compile_file(script)
    except (SyntaxError, ValueError) as error:
        import traceback

        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    kind = sys.implementation.name if hasattr(sys, "breakpointhook") else "old"  # before 3.7
    items = [sys.executable, kind, *follow_imports(script, code)[0]]
    sys.stdout.buffer.write(b"".join(os.fsencode(item) + b"\0" for item in items))


if __name__ == "__main__":
    main()
