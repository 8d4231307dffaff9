"""One adjudicator's session: the dispute that is open, and the ruling that they are drawing up."""

from collections.abc import Sequence

from curator.audio.playback import Player
from curator.project import ProjectFolder
from curator.review.adjudication import Dispute, read_dispute, refuse_unacceptable, sign
from curator.review.assignment import Guidelines
from curator.review.transport import Transport
from curator.rules.spans import Span


class AdjudicationSession:
    def __init__(self, project: ProjectFolder, signer: str, clip_ids: Sequence[str], player: Player) -> None:
        self.project, self.signer, self.player = project, signer, player
        self.guidelines = Guidelines.of(project.settings)
        self.dispute: Dispute | None = None
        self.transport: Transport | None = None
        self.language: str | None = None
        self.excluded: list[Span] = []
        self.signed = 0
        self.clip_ids = list(clip_ids)
        self.index = -1

    def move(self, step: int = 1) -> None:
        """Open the next dispute, or the one before. Past the last there is none."""
        volume_db = self.transport.volume_db if self.transport else 0
        if self.transport:
            self.transport.pause()
        self.dispute = self.transport = None
        self.index = min(max(self.index + step, 0), len(self.clip_ids))
        while self.index < len(self.clip_ids) and not self.dispute:
            self.dispute = read_dispute(self.project, self.clip_ids[self.index])
            if self.dispute is None:
                del self.clip_ids[self.index]  # withdrawn or reopened since the session began
        if self.dispute:
            # A signature that rests on another's starts from the same language and spans.
            signatures = self.dispute.signatures
            draft = signatures.get(self.signer) or next((each for each in signatures.values() if each.accept), None)
            self.language = draft.language if draft and draft.accept else self.dispute.plain_language
            self.excluded = list(draft.excluded) if draft else []
            self.transport = Transport(self.player, self.dispute.clip, True, volume_db=volume_db)
            self.transport.play()

    def check_acceptable(self) -> None:
        assert self.dispute
        refuse_unacceptable(self.project, self.dispute, self.language, self.excluded)

    def sign(self, accept: bool, reason: str) -> str:
        assert self.dispute
        outcome = sign(self.project, self.dispute, self.signer, accept, reason, self.language, self.excluded)
        self.signed += 1
        self.move()
        return outcome
