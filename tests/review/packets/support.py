import json
import zipfile
from pathlib import Path

from curator.review.packets.assignment import packet_assignment
from curator.review.packets.reading import open_packet
from curator.review.session import ReviewSession
from curator.rules.verdicts import Decision

FORMAT_1 = Path(__file__).parents[1] / "format_1"


def clips_in_packet(path):
    with open_packet(path) as packet:
        return set(packet.clips)


def answer(packet, *decisions):
    """Give ben's verdicts as the terminal does, and return the clips."""
    with packet_assignment(packet, "ben") as assignment:
        session, judged = ReviewSession(assignment), []
        session.advance()
        for decision in decisions:
            judged.append(session.open.info.id)
            session.undo() if decision == "undo" else session.decide(Decision(decision), even_unheard=True)
    return judged


def members_of(packet):
    with zipfile.ZipFile(packet) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def data_of(member):
    return json.loads(member.removeprefix(b"receive(").removesuffix(b");\n"))
