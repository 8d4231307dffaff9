// Show the session. Nothing here changes it, but for what its buttons call.
/* global RATE, intersect, totalSamples, clock, $, make, Waveform */
/* exported View, CUT_LETTERS */
"use strict";

const CUT_LETTERS = "abcdefghijklmnopqrstuvwxyz";
const CLOSE_UP_SECONDS = [30, 10, 120];

const range = ({ start, end }) => `${clock(start)}–${clock(end)}`;
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

class View {
  #shown = null;

  constructor(session, cuts) {
    Object.assign(this, { session, cuts, player: session.player, packet: session.packet });
    this.whole = new Waveform($("whole"), session, cuts);
    this.closeUp = new Waveform($("close"), session, cuts);
  }

  languageName(code) {
    return this.packet.language_names[code] ?? code;
  }

  static answerName(answer) {
    return answer?.decision ?? (answer ? `signed to ${answer.accept ? "accept" : "reject"}` : "to do");
  }

  draw() {
    const { open, loading, answers, store, steps } = this.session;
    if (loading) return;
    const [total, unsaved] = [this.packet.clips.length, store.unsaved];
    const { all } = answers;
    const unsure = all.filter((answer) => answer.decision === "unsure").length;
    const left = total - all.length;
    $("progress-text").textContent = `${all.length} of ${total} done`;
    Object.assign($("progress"), { max: total, value: all.length });
    $("unsaved").textContent = unsaved ? `${unsaved} new` : "";
    $("undo").disabled = !steps.length;
    $("clip").hidden = !open;
    $("finished").hidden = Boolean(open);
    $("finished-title").textContent = left
      ? `That was the last clip, but you skipped ${left}.`
      : "All done. Thank you!";
    $("go-on").hidden = !left && !unsure;
    $("go-on-label").textContent = `Go back to ${counted(left + unsure, `${left ? "open" : "unsure"} clip`)}`;
    if (!open) return;
    if (open !== this.#shown) this.#drawClip(open);
    this.#drawJudging(open);
    this.#drawCuts(open);
    this.whole.draw();
    this.closeUp.draw();
    this.drawPlaying();
  }

  /** What stays the same while a clip is open. */
  #drawClip(open) {
    const { clip, data } = open;
    this.#shown = open;
    this.whole.view = [0, clip.samples];
    this.closeUp.view = [-1, 0];
    $("title").textContent = $("title").title = clip.title || clip.name;
    const facts = [`Clip ${this.packet.clips.indexOf(clip) + 1}`, clock(clip.samples), clip.creator];
    $("facts").textContent = [...facts, !clip.may_ship && "its licence does not allow publishing"]
      .filter(Boolean)
      .join(" · ");
    $("note").value = open.marks.note;
    $("caption").lang = data.presentation.heard_language ?? clip.language;
    $("caption-line").hidden = !data.captions.length;
    $("dispute").hidden = !clip.dispute;
    $("unsure").hidden = $("tick-hint").hidden = Boolean(clip.dispute);
    $("valid-label").textContent = clip.dispute ? "Accept" : "Valid";
    $("invalid-label").textContent = clip.dispute ? "Reject" : "Invalid";
    $("note-label").textContent = clip.dispute ? "Your reason" : "Note (optional)";
    if (clip.dispute) this.#drawDispute(data.dispute);
  }

  #drawDispute({ cause, sides, signatures, too_short }) {
    const line = (name, said, details) =>
      make(
        "li",
        {},
        make("b", { translate: false }, name),
        ` ${said}`,
        ...details.filter(Boolean).map((text) => `; ${text}`),
      );
    const quoted = (text) => text && `“${text}”`;
    const faults = (side) => side.failed.map((name) => `not “${this.packet.brief.criteria[name]?.text ?? name}”`);
    $("dispute-cause").textContent = cause;
    $("dispute-advice").textContent = too_short
      ? "It can't be accepted like this. Reject it or, if a part that is cut is good, skip it and tell whoever sent you this folder."
      : "Listen again, then sign your decision with a reason.";
    $("sides").replaceChildren(
      ...sides.map((side) =>
        line(side.auditor, `said ${side.decision}`, [
          this.languageName(side.language),
          ...faults(side),
          quoted(side.note),
        ]),
      ),
      ...signatures.map((each) => line(each.signer, `has ${View.answerName(each)}`, [quoted(each.reason)])),
    );
  }

  #drawJudging({ clip, data, marks, answer }) {
    [...$("criteria").querySelectorAll("input")].forEach((box) => {
      Object.assign(box, { checked: marks.failed.includes(box.value), disabled: Boolean(clip.dispute) });
    });
    $("language").textContent = marks.language ? this.languageName(marks.language) : "Choose one";
    const heard = data.presentation.heard_language;
    const doubts = clip.rival_languages
      .filter((code) => code !== marks.language)
      .map((code) => `It is also listed as ${this.languageName(code)}.`);
    if (heard && heard !== marks.language)
      doubts.unshift(`The machine heard ${this.languageName(heard)}. If it is right, change the language above.`);
    Object.assign($("language-doubt"), { textContent: doubts.join(" "), hidden: !doubts.length });
    if (document.activeElement !== $("note")) $("note").value = marks.note;
    Object.assign($("given"), {
      textContent: `Your answer: ${View.answerName(answer)}. You can change it.`,
      hidden: !answer,
    });
  }

  #drawCuts({ clip, data, selection }) {
    const kept = totalSamples(this.session.kept);
    const short = kept < this.packet.least_kept;
    $("kept").textContent =
      `${clock(kept)} of ${clock(clip.samples)} kept${short ? `; a clip needs ${clock(this.packet.least_kept)}` : ""}`;
    $("kept").classList.toggle("short", short);
    $("too-short").hidden = !short || Boolean(clip.dispute);
    const part = selection ? range({ start: selection[0], end: selection[1] }) : "a part";
    $("cut-part").firstChild.textContent = `Cut ${part}`;
    $("keep-part").firstChild.textContent =
      `${selection && !intersect([selection], this.session.kept).length ? "Restore" : "Keep only"} ${part}`;
    for (const id of ["cut-part", "keep-part"]) $(id).classList.toggle("primary", Boolean(selection));

    const row = (cut, index) => {
      const words = `▶\uFE0E ${range(cut)}\u2002${cut.reason}${cut.applied ? "" : " (restored)"}`;
      const hear = make(
        "button",
        { className: "hear", title: "Listen to it", onclick: () => this.cuts.choose(cut) },
        words,
      );
      const toggle = make("button", { onclick: () => this.cuts.toggle(cut) }, cut.applied ? "Restore" : "Cut again");
      toggle.hidden = intersect([[cut.start, cut.end]], data.dispute?.locked ?? []).length > 0;
      const letter = CUT_LETTERS[index] ? make("kbd", {}, CUT_LETTERS[index].toUpperCase()) : "";
      return make("li", { cut, className: cut.applied ? "" : "restored" }, letter, hear, toggle);
    };
    $("cuts").replaceChildren(...this.cuts.list.map(row));
    $("no-cuts").hidden = $("cuts").hasChildNodes();
    const dot = (excerpt, index) => {
      const onclick = () => {
        this.session.open.chosen = null;
        this.player.playExcerpt(index);
      };
      return make(
        "button",
        { onclick, className: excerpt.gap ? "cut" : "", title: `${range(excerpt)} ${excerpt.reason}` },
        index + 1,
      );
    };
    $("excerpts").replaceChildren(...this.player.excerpts.map(dot));
  }

  /** What moves with the sound. */
  drawPlaying() {
    const { open } = this.session;
    if (!open || open !== this.#shown) return;
    const { position, playing, excerpt, excerpts, broken } = this.player;
    const at = ({ start, end }, sample = position) => start <= sample && sample < end;
    const set = (id, text) => $(id).textContent !== text && ($(id).textContent = text);
    $("play").classList.toggle("playing", playing);
    $("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    $("audio-fault").hidden = !broken;
    set("now", this.#playingWords([...$("cuts").children].map((row) => row.cut).find((cut) => at(cut))));
    set("time", clock(position, 1));
    set("caption", open.data.captions.find((caption) => at(caption))?.text ?? "");
    $("caption-label").hidden = !$("caption").textContent;
    const { heard } = this.session.marks;
    excerpts.forEach(({ start, end }, index) => {
      const dot = $("excerpts").children[index];
      dot?.setAttribute("aria-current", index === excerpt);
      dot?.classList.toggle(
        "heard",
        heard.some((span) => span[0] <= (start + end) / 2 && (start + end) / 2 < span[1]),
      );
    });
    for (const row of $("cuts").children) row.setAttribute("aria-current", at(row.cut, open.chosen ?? position));
    this.#followPlayhead(open, position);
  }

  #playingWords(cut) {
    const { excerpt, excerpts, playing, atEnd } = this.player;
    if (excerpt === null) return cut?.applied ? `This part is cut: ${cut.reason}` : "This part is kept";
    if (excerpt === excerpts.length - 1 && atEnd && !playing) return "That was the last excerpt. What do you think?";
    const { gap, kind, reason } = excerpts[excerpt];
    const why = gap
      ? ` is already cut (${reason}). Restore it only if it is good.`
      : kind === "doubt" && reason
        ? `: ${reason}`
        : "";
    return `Excerpt ${excerpt + 1} of ${excerpts.length}${why}`;
  }

  #followPlayhead({ clip, zoom }, position) {
    const length = Math.min(CLOSE_UP_SECONDS[zoom % CLOSE_UP_SECONDS.length] * RATE, clip.samples);
    const [start, end] = this.closeUp.view;
    const first = Math.min(Math.max(position - Math.round(length * 0.4), 0), clip.samples - length);
    const outOfSight = position < start || position > end - length / 6;
    if (!this.closeUp.dragging && (end - start !== length || (outOfSight && first !== start))) {
      this.closeUp.view = [first, first + length];
      this.closeUp.draw();
    }
    this.whole.movePlayhead(position);
    this.closeUp.movePlayhead(position);
  }
}
