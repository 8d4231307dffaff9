"""One module an analysis. To add one, write its module and list it here, after those that it needs."""

from curator.screening.analyses import copies, language, quality, voice, whisper

ANALYSES = {module.ANALYSIS.name: module.ANALYSIS for module in (whisper, quality, copies, language, voice)}
