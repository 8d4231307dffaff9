// A picture of some stretch of the clip. The edges of what is kept can be dragged, and so can a selection.
/* global RATE, complement, clock, make, CutList */
/* exported Waveform */
"use strict";

const RULER_PIXELS = 22;
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 36000, 360000];

class Waveform {
  view = [0, 1];
  dragging = null; // { from, to }, with `edge` if it began on a handle

  constructor(element, session, cuts) {
    Object.assign(this, { element, session, cuts });
    this.canvas = make("canvas");
    this.handles = make("div");
    this.playhead = make("div", { className: "playhead" });
    element.append(this.canvas, this.playhead, this.handles);
    element.onpointerdown = (event) => this.#press(event);
    element.onpointermove = (event) => this.#move(event);
    element.onpointerup = () => this.#release();
    element.onpointercancel = () => this.#release(false);
    new ResizeObserver(() => this.draw()).observe(element);
  }

  #share(sample) {
    return (sample - this.view[0]) / (this.view[1] - this.view[0]);
  }

  #sampleAt({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    const share = Math.min(Math.max((clientX - left) / width, 0), 1);
    return Math.round(this.view[0] + share * (this.view[1] - this.view[0]));
  }

  #press(event) {
    if (event.button || !this.session.open) return;
    const { edge, position } = event.target;
    const from = position ?? this.#sampleAt(event);
    this.dragging = { edge, from, to: from, x: event.clientX, open: this.session.open };
    this.element.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const { dragging } = this;
    if (!dragging || (dragging.to === dragging.from && Math.abs(event.clientX - dragging.x) < 4)) return;
    dragging.to = this.#sampleAt(event);
    this.draw();
  }

  #release(completed = true) {
    const { edge, from, to, open } = this.dragging ?? {};
    this.dragging = null;
    if (!completed || !open || open !== this.session.open) return this.draw();
    const selection = from === to ? null : [Math.min(from, to), Math.max(from, to)];
    if (edge && selection) return this.cuts.moveEdge(edge, from, to);
    Object.assign(open, { selection, chosen: null });
    this.session.player.listen(...(selection ?? [from]));
    this.session.onChange();
  }

  movePlayhead(position) {
    const share = this.#share(position);
    this.playhead.hidden = share < 0 || share > 1;
    this.playhead.style.left = `${100 * share}%`;
  }

  draw() {
    const { open } = this.session;
    const [width, height] = [this.element.clientWidth, this.element.clientHeight - RULER_PIXELS];
    if (!open || !width) return;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: (height + RULER_PIXELS) * devicePixelRatio });
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(this.element);
    const use = (colour) => (pen.fillStyle = style.getPropertyValue(`--${colour}`));
    const fill = (colour, spans, top = 0, tall = height) => {
      use(colour);
      for (const span of spans) {
        const [left, right] = span.map((sample) => this.#share(sample) * width);
        pen.fillRect(left, top, Math.max(right - left, 1), tall);
      }
    };
    const kept = this.#keptNow();
    fill("cut-tint", [this.view]);
    fill("green-tint", kept);
    this.#drawBars(pen, width, height, (sample) =>
      use(kept.some(([start, end]) => start <= sample && sample < end) ? "green" : "cut"),
    );
    const { edge, from, to } = this.dragging ?? {};
    const selection = from !== to && !edge ? [Math.min(from, to), Math.max(from, to)] : open.selection;
    fill("blue-tint", selection ? [selection] : []);
    fill("amber", open.mark === undefined ? [] : [[open.mark, open.mark]]);
    fill(
      "blue",
      this.session.player.excerpts.map(({ start, end }) => [start, end]),
      height + 2,
      3,
    );
    use("soft");
    this.#drawRuler(pen, width, height);
    this.#placeHandles(kept);
  }

  /** What is kept, as it would be if the dragged handle were let go. */
  #keptNow() {
    const { edge, from, to } = this.dragging ?? {};
    const { cuts, clip } = this.session.open;
    return complement(CutList.excluded(edge ? CutList.moveEdge(cuts, edge, from, to) : cuts), clip.samples);
  }

  #drawBars(pen, width, height, colourFor) {
    const { data } = this.session.open;
    data.bars ??= Uint8Array.from(atob(data.waveform), (character) => character.charCodeAt(0));
    const sampleAt = (x) => this.view[0] + (x / width) * (this.view[1] - this.view[0]);
    for (let x = 0; x < width; x += 3) {
      const [first, last] = [x, x + 3].map((edge) => Math.floor(sampleAt(edge) / this.session.packet.bar_samples));
      const bars = data.bars.subarray(first, Math.max(last, first + 1));
      const level = Math.sqrt(bars.reduce((sum, bar) => sum + bar * bar, 0) / bars.length) / 255;
      const tall = Math.max(level * (height - 4), 1);
      colourFor(sampleAt(x + 1));
      pen.fillRect(x, (height - tall) / 2, 2, tall);
    }
  }

  #drawRuler(pen, width, height) {
    const [start, end] = this.view;
    const step = RATE * TICK_SECONDS.find((seconds) => (seconds * RATE * width) / (end - start) > 64);
    pen.font = "11px system-ui, sans-serif";
    for (let sample = Math.ceil(start / step) * step; sample < end; sample += step) {
      const x = this.#share(sample) * width;
      pen.fillRect(x, height + 8, 1, 11);
      if (x < width - 36) pen.fillText(clock(sample), x + 4, height + 18);
    }
  }

  /** A handle is named for the edge of the gap beside it: where a kept region starts, a gap ends. */
  #placeHandles(kept) {
    const { open } = this.session;
    const edges = kept.flatMap(([start, end]) => [
      { edge: "end", position: start },
      { edge: "start", position: end },
    ]);
    const chosen = open.chosen !== null && this.cuts.selected?.[open.edge];
    const handles = edges
      .filter(({ position }) => this.view[0] <= position && position <= this.view[1])
      .map((each) => {
        const handle = make("div", {
          ...each,
          className: "handle",
          title: `Drag to move this edge (${clock(each.position, 1)})`,
        });
        handle.classList.toggle("chosen", each.position === chosen);
        handle.style.left = `${100 * this.#share(each.position)}%`;
        return handle;
      });
    this.handles.replaceChildren(...handles);
  }
}
