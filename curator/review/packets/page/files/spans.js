// Sets of time, as sorted [start, end) pairs of samples.
/* exported RATE, union, complement, subtract, intersect, totalSamples, same, clock, parseTime, parseSpans, follow */
"use strict";

const RATE = 16000;

function union(spans) {
  const joined = [];
  for (const [start, end] of spans.filter(([start, end]) => start < end).sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

function complement(spans, length) {
  const taken = union(spans);
  const ends = [...taken.map(([start]) => Math.min(start, length)), length];
  return union(ends.map((end, index) => [index ? taken[index - 1][1] : 0, end]));
}

const subtract = (spans, removed) => complement([...complement(spans, Infinity), ...removed], Infinity);
const intersect = (spans, others) => subtract(spans, complement(others, Infinity));
const totalSamples = (spans) => spans.reduce((sum, [start, end]) => sum + end - start, 0);
const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** Trim the audition that came with the packet to what is kept now. A test holds this to the terminal's result. */
function follow(plan, kept, samples, { excerpts, shortest }) {
  const gaps = complement(kept, samples);
  const trimmed = (excerpt) =>
    intersect([[excerpt.start, excerpt.end]], kept)
      .filter(([start, end]) => end - start >= Math.min(shortest, excerpt.end - excerpt.start))
      .map(([start, end]) => ({ ...excerpt, start, end, gap: null }));
  const playing = [];
  for (const excerpt of plan) {
    playing.push(...(gaps.some((gap) => same(gap, excerpt.gap)) ? [excerpt] : trimmed(excerpt)));
    if (playing.length >= excerpts) break;
  }
  return playing.slice(0, excerpts);
}

/** Give 1:05 or 1:02:03, with as many decimals as asked for. */
function clock(samples, decimals = 0) {
  const time = new Date(Math.floor((samples * 1000) / RATE)).toISOString();
  const hours = Math.floor(samples / RATE / 3600);
  const rest = time.slice(14, decimals ? 20 + decimals : 19);
  return hours ? `${hours}:${rest}` : rest.replace(/^0/, "");
}

function parseTime(typed, samples) {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  if (text === "start" || text === "end") return text === "end" ? samples : 0;
  if (!/^\d+((:[0-5]\d){1,2}(\.\d+)?)?$/.test(text)) throw new RangeError("Please write a time like 1:30 or 1:30.5.");
  const position = Math.round(text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0) * RATE);
  if (position > samples + RATE) throw new RangeError(`The clip ends at ${clock(samples)}.`);
  return samples - position < (text.includes(".") ? RATE / 10 : RATE) ? samples : position;
}

function parseSpans(typed, samples) {
  return typed
    .normalize("NFKC")
    .split(/[,;、]/)
    .map((range) => {
      const span = range.split(/[-–—~]|to/).map((time) => parseTime(time, samples));
      if (span.length !== 2 || span[0] >= span[1])
        throw new RangeError("Please write a start and a later end, like 1:30-2:00.");
      return span;
    });
}
