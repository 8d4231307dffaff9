// The parts that are left out: list them, step through them and change them.
/* global RATE, subtract, clock, parseSpans, say, ask, CutList */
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

  get list() {
    return this.open.cuts;
  }

  /** The cut that was stepped to, or else the one at the playhead. */
  get selected() {
    const position = this.open.chosen ?? this.player.position;
    return this.list.find((cut) => cut.start <= position && position < cut.end);
  }

  #set(what, cuts) {
    const excluded = CutList.excluded(cuts);
    this.open.selection = null;
    if (subtract(this.open.data.dispute?.locked ?? [], excluded).length) say("What an auditor has cut stays cut.");
    else this.session.amend(what, { excluded }, cuts);
    this.session.onChange();
  }

  cut(spans) {
    this.#set("the cut", CutList.add(this.list, spans));
  }

  keepOnly(spans) {
    this.#set("the choice of what to keep", CutList.keepOnly(this.list, spans, this.open.clip.samples));
  }

  reset() {
    this.#set("the reset", this.open.data.presentation.cuts);
  }

  toggle(cut = this.selected) {
    if (!cut) return say("No cut is here. Choose one in the list, or press ] for the next.");
    this.#set(cut.applied ? "the restoring" : "the cut", CutList.toggle(this.list, cut));
  }

  choose(cut) {
    if (!cut) return say("There is no such cut.");
    Object.assign(this.open, { chosen: cut.start, edge: cut.start ? "start" : "end" });
    this.player.listen(cut.start, cut.end);
  }

  step(direction) {
    const { list, selected } = this;
    const at = this.open.chosen === null ? -1 : list.indexOf(selected);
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

  moveEdge(edge, from, to) {
    this.#set("the moved edge", CutList.moveEdge(this.list, edge, from, to));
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
