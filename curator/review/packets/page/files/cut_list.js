// A clip's cuts as a list that the auditor edits. A test holds each edit to the terminal's, in review/cuts.py.
/* global union, subtract, complement, same */
/* exported CutList */
"use strict";

const OWN = "your cut";
const OUTSIDE = "outside what you keep";

const spanOf = ({ start, end }) => [start, end];
const inOrder = (cuts) => [...cuts].sort((first, second) => first.start - second.start);
const asCuts = (spans, reason) => spans.map(([start, end]) => ({ start, end, reason, applied: true }));
const within = (spans, cut) =>
  spans
    .filter(([start, end]) => start < cut.end && cut.start < end)
    .map(([start, end]) => [Math.max(start, cut.start), Math.min(end, cut.end)]);
const carved = (cuts, holes) =>
  cuts.flatMap((cut) => subtract([spanOf(cut)], within(holes, cut)).map(([start, end]) => ({ ...cut, start, end })));

const CutList = {
  excluded: (cuts) => union(cuts.filter((cut) => cut.applied).map(spanOf)),

  /** Lay out the excluded stretches as the proposed cuts that stand, those that were restored, and the rest. */
  of(stretches, proposed) {
    const pieces = (cut) => {
      const standing = asCuts(within(stretches, cut), cut.reason);
      return standing.length ? standing : [{ ...cut, applied: false }];
    };
    return inOrder([...asCuts(subtract(stretches, proposed.map(spanOf)), OWN), ...proposed.flatMap(pieces)]);
  },

  toggle: (cuts, chosen) => cuts.map((cut) => (cut === chosen ? { ...cut, applied: !cut.applied } : cut)),

  /** Cut the stretches. The cuts that already stand in them keep their places and reasons. */
  add(cuts, stretches, reason = OWN) {
    const fresh = subtract(stretches, CutList.excluded(cuts));
    return inOrder([...carved(cuts, fresh), ...asCuts(fresh, reason)]);
  },

  /** Cut all but the stretches, in which other cuts stand. A stretch that was left out joins what is kept. */
  keepOnly(cuts, stretches, samples) {
    const lifted = cuts.flatMap((cut) => (cut.applied && cut.reason === OUTSIDE ? carved([cut], stretches) : cut));
    const stillCut = CutList.excluded(lifted);
    const lost = stretches.filter((span) => !subtract([span], stillCut).length);
    const restored = carved(lifted, lost);
    if (!same(stillCut, CutList.excluded(cuts)) || lost.length === stretches.length) return restored;
    return CutList.add(restored, complement(stretches, samples), OUTSIDE);
  },

  /** Move the start or the end of a cut. A drag may also restore whole cuts, or begin one at an end of the clip. */
  moveEdge(cuts, edge, from, to) {
    const crossed = [Math.min(from, to), Math.max(from, to)];
    if (edge === "start" ? to > from : to < from) {
      const whole = (cut) => crossed[0] <= cut.start && cut.end <= crossed[1];
      return cuts.flatMap((cut) =>
        whole(cut) || !cut.applied ? { ...cut, applied: false } : carved([cut], [crossed]),
      );
    }
    const moved = cuts.find((cut) => cut.applied && cut[edge] === from);
    if (!moved) return CutList.add(cuts, [crossed]);
    return inOrder(carved(cuts, [crossed]).map((cut) => (same(cut, moved) ? { ...cut, [edge]: to } : cut)));
  },
};
