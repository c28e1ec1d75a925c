"""Everything that a menu, a link or a key can ask for: one record each."""

from core.wording.actions import Action
from gui.commands.linked import LINKED
from gui.commands.listed import LISTED
from gui.desk import Desk

COMMANDS = LISTED + LINKED
_BY_ACTION = {command.action: command for command in COMMANDS}


def run(desk: Desk, request: str) -> None:
    action, arguments = Action.parse(request)
    if (command := _BY_ACTION[action]).enabled(desk.document):
        command.run(desk, *arguments)
