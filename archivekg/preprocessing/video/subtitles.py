"""Reads a subtitle track that is stored beside the picture."""

from av import FFmpegError
from av.container import InputContainer
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from archivekg.domain.records import Place, Reading, Segment
from archivekg.preprocessing.speech.container import origin


def read_subtitles(container: InputContainer, stream: SubtitleStream) -> Reading:
    reading = Reading("video")
    if stream.codec_context is None or not stream.codec_context.codec.text_sub:
        reading.problems.append("a subtitle track that is not stored as text was not read")
        return reading
    try:
        for packet in container.demux(stream):
            if packet.pts is None or packet.time_base is None:
                continue
            try:
                cues = [cue for cue in packet.decode() if isinstance(cue, AssSubtitle)]
            except FFmpegError:
                reading.problems.append("some subtitles are damaged or not in UTF-8")
                continue
            start = max(float(packet.pts * packet.time_base) - origin(container), 0.0)
            end = start + float((packet.duration or 0) * packet.time_base)
            place = Place(start=round(start, 2), end=round(end, 2))
            rows = [
                row for cue in cues for row in cue.dialogue.decode(errors="replace").split("\n")
            ]
            reading.segments += [Segment(r.strip(), place, "subtitle") for r in rows if r.strip()]
    except (FFmpegError, OSError):
        reading.problems.append("a subtitle track could not be read to its end")
    return reading
