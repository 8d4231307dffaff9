// The parts that are left out: list them, step through them and change them.
/* global RATE, union, subtract, intersect, complement, same, clock, parseSpans, say, ask */
/* exported Cuts */
"use strict";

class Cuts {
  constructor(session) {
    this.session = session;
    this.player = session.player;
  }

  get open() {
    return this.session.open;
  }

  /** Each gap under the reasons that were given for cuts in it, and then the proposed cuts that were restored. */
  get list() {
    const known = this.open.data.presentation.cuts;
    const overlapping = ([start, end]) => known.filter((cut) => cut.start < end && start < cut.end);
    const applied = this.open.marks.excluded.flatMap((gap) => {
      const inside = overlapping(gap);
      const edges = [gap[0], ...inside.slice(1).map((cut) => cut.start), gap[1]];
      const reason = (index) => inside[index]?.reason ?? (this.open.clip.dispute ? "cut by an auditor" : "your cut");
      return edges.slice(1).map((end, index) => ({ start: edges[index], end, reason: reason(index), applied: true }));
    });
    const standing = new Set(this.open.marks.excluded.flatMap(overlapping));
    const restored = known.filter((cut) => !standing.has(cut)).map((cut) => ({ ...cut, applied: false }));
    return [...applied, ...restored].sort((first, second) => first.start - second.start);
  }

  /** The cut that was stepped to, or else the one at the playhead. */
  get selected() {
    const position = this.open.chosen ?? this.player.position;
    return this.list.find((cut) => cut.start <= position && position < cut.end);
  }

  #set(what, excluded) {
    const locked = this.open.data.dispute?.locked ?? [];
    if (subtract(locked, excluded).length) say("What an auditor has cut stays cut.");
    this.open.selection = null;
    this.session.amend(what, { excluded: union([...excluded, ...locked]) });
    this.session.onChange();
  }

  cut(spans) {
    this.#set("the cut", [...this.open.marks.excluded, ...spans]);
  }

  restore(spans) {
    this.#set("the restoring", subtract(this.open.marks.excluded, spans));
  }

  /** A part that is wholly cut comes back beside the rest, so that keeping one part after another loses none. */
  keepOnly(spans) {
    if (!intersect(spans, this.session.kept).length) return this.restore(spans);
    const lost = spans.filter((span) => !intersect([span], this.session.kept).length);
    this.#set("the cut", subtract([...this.open.marks.excluded, ...complement(spans, this.open.clip.samples)], lost));
  }

  reset() {
    this.#set("the reset", this.open.data.marks.excluded);
  }

  toggle(cut = this.selected) {
    if (!cut) return say("No cut is here. Choose one in the list, or press ] for the next.");
    this[cut.applied ? "restore" : "cut"]([[cut.start, cut.end]]);
  }

  choose(cut) {
    if (!cut) return say("There is no such cut.");
    Object.assign(this.open, { chosen: cut.start, edge: cut.start ? "start" : "end" });
    this.player.listen(cut.start, cut.end);
  }

  step(direction) {
    const { list, selected } = this;
    const at = this.open.chosen === null ? -1 : list.findIndex((cut) => same(cut, selected));
    this.choose(list.at(at < 0 ? Math.min(direction, 0) : (at + direction) % list.length));
  }

  otherEdge() {
    if (!this.selected) return this.toggle();
    this.#playEdge(this.open.edge === "start" ? "end" : "start", this.selected);
  }

  /** Play the kept side of an edge, which shows whether it falls inside a word or lets a fault through. */
  #playEdge(edge, { start, end }) {
    Object.assign(this.open, { chosen: edge === "start" ? start : end - 1, edge });
    if (edge === "start") this.player.listen(start - 2 * RATE, start);
    else this.player.listen(end, end + 2 * RATE);
  }

  /** Move the chosen edge of the selected cut to where `target` puts it. */
  moveChosenEdge(target) {
    const { selected, open } = this;
    if (!selected?.applied) return say("Choose a part that is cut first: click it in the list, or press ].");
    const to = Math.min(Math.max(target(selected[open.edge]), 0), open.clip.samples);
    const moved = { ...selected, [open.edge]: to };
    if (moved.start >= moved.end) return say("That would leave nothing of the cut. Press T to restore it.");
    this.moveEdge(open.edge, selected[open.edge], to);
  }

  /** Return what is excluded once the start or the end of a gap has moved. */
  withEdgeMoved(edge, from, to) {
    const [{ excluded }, crossed] = [this.open.marks, [Math.min(from, to), Math.max(from, to)]];
    const grows = edge === "start" ? to < from : to > from;
    return grows ? [...excluded, crossed] : subtract(excluded, [crossed]);
  }

  moveEdge(edge, from, to) {
    this.#set("the moved edge", this.withEdgeMoved(edge, from, to));
    this.#playEdge(edge, { start: to, end: to });
  }

  /** Act on the part that was dragged over, or else ask which, offering the mark, the flag or the excerpt at hand. */
  askFor(keep) {
    const { selection, clip, data, mark } = this.open;
    const act = (spans) => (keep ? this.keepOnly(spans) : this.cut(spans));
    if (selection) return act([selection]);
    const { position, excerpts, excerpt } = this.player;
    const flag = !keep && data.presentation.suspicions.find(({ start, end }) => start <= position && position < end);
    const marked = mark !== undefined && { start: Math.min(mark, position), end: Math.max(mark, position) };
    const near = marked || flag || excerpts[excerpt];
    const value = near ? `${clock(near.start, 1)}-${clock(near.end, 1)}` : "";
    const text =
      "Type its start and end, like 1:30-2:00 or 1:30-end. Put commas between several. Or cancel, and drag across the sound.";
    delete this.open.mark;
    this.player.pause();
    ask(
      {
        title: keep ? "Keep only which part?" : "Cut which part?",
        text,
        yes: keep ? "Keep only this" : "Cut it",
        value,
      },
      (typed) => act(near && typed === value ? [[near.start, near.end]] : parseSpans(typed, clip.samples)),
    );
  }
}
