// Play the audition or any stretch of one clip.
/* global RATE, union, intersect */
/* exported Player */
"use strict";

class Player {
  excerpts = [];
  excerpt = null; // which of them is on; null in free listening
  broken = false;
  #samples = 0;
  #until = 0;
  #from = null; // where the sound was last started
  #passed = []; // the stretches between an earlier start and its stop
  #gap = null; // the timer of the silence between two excerpts

  constructor(audio, onChange) {
    this.audio = audio;
    this.onChange = onChange;
    audio.onplay = audio.onpause = audio.onseeked = onChange;
    audio.onerror = () => this.#fail();
    audio.onloadedmetadata = () => audio.duration * RATE < this.#samples - RATE && this.#fail();
    audio.onended = () => this.#watch();
    setInterval(() => audio.paused || this.#watch(), 20);
  }

  load(address, samples) {
    this.pause();
    [this.broken, this.excerpts, this.excerpt, this.#samples, this.#until] = [false, [], null, samples, samples];
    this.#passed = [];
    this.audio.src = address;
  }

  /** The playhead. At the end of a stretch it stays just inside. */
  get position() {
    return Math.min(Math.round(this.audio.currentTime * RATE), this.#until - 1);
  }

  get playing() {
    return !this.audio.paused || this.#gap !== null;
  }

  /** The browser's own record is not enough: after a jump made while the file loads, Chromium's begins at 0. */
  get heard() {
    const { played } = this.audio;
    const range = (_, index) => [this.#sample(played.start(index)), this.#sample(played.end(index))];
    return intersect(Array.from({ length: played.length }, range), this.#stretches);
  }

  get #stretches() {
    const now = this.#sample(this.audio.currentTime);
    return union([...this.#passed, [this.#from ?? now, now]]);
  }

  #sample(seconds) {
    return Math.min(Math.round(seconds * RATE), this.#samples);
  }

  get atEnd() {
    return this.position >= this.#until - 1;
  }

  pause() {
    clearTimeout(this.#gap);
    this.#gap = null;
    this.audio.pause();
    [this.#passed, this.#from] = [this.#stretches, null];
  }

  /** Put the playhead here, with the sound stopped. */
  place(start, until = this.#samples, excerpt = null) {
    this.pause();
    [this.excerpt, this.#until] = [excerpt, Math.min(until, this.#samples)];
    this.audio.currentTime = Math.min(Math.max(start, 0), this.#samples) / RATE;
    this.onChange();
  }

  listen(start, until, excerpt) {
    this.place(start, until, excerpt);
    this.#play();
  }

  playExcerpt(index) {
    const excerpt = this.excerpts[index];
    if (excerpt) this.listen(excerpt.start, excerpt.end, index);
  }

  toggle() {
    if (this.playing) this.pause();
    else if (!this.atEnd) this.#play();
    else if (this.#hasNext) this.playExcerpt(this.excerpt + 1);
    else this.listen(this.#until < this.#samples ? this.#until : 0);
    this.onChange();
  }

  /** Take the audition after a change to the cuts, and go on with it from where it was. */
  replaceExcerpts(excerpts) {
    const { position, playing, excerpt } = this;
    const passed = this.excerpts.slice(0, excerpt + 1);
    this.excerpts = excerpts;
    if (excerpt === null) return;
    const here = excerpts.findIndex(({ start, end }) => start <= position && position < end);
    const next = excerpts.findIndex(({ start, end }) => !passed.some((old) => old.start < end && start < old.end));
    if (here >= 0) [this.excerpt, this.#until] = [here, excerpts[here].end];
    else if (next < 0) this.place(position);
    else this[playing ? "listen" : "place"](excerpts[next].start, excerpts[next].end, next);
  }

  get #hasNext() {
    return this.excerpt !== null && this.excerpt + 1 < this.excerpts.length;
  }

  #play() {
    this.#from ??= this.#sample(this.audio.currentTime);
    // A browser may refuse to play before the first click. The play button then shows.
    if (!this.broken) this.audio.play().catch(this.onChange);
  }

  #watch() {
    if (this.audio.ended || (this.atEnd && !this.audio.seeking)) {
      this.pause();
      if (this.#hasNext) this.#gap = setTimeout(() => this.playExcerpt(this.excerpt + 1), 250);
    }
    this.onChange();
  }

  #fail() {
    this.pause();
    this.broken = true;
    this.onChange();
  }
}
