// What the stored verdicts and signatures come to, and how those of another browser join them.
/* global union, subtract, intersect */
/* exported Answers */
"use strict";

/** Map each audio hash to the last of these records on it that was not undone. */
function lastRecords(records) {
  const undone = new Set(records.map((record) => record.undoes));
  const standing = records.filter((record) => !record.undoes && !undone.has(record.uid));
  return new Map(standing.map((record) => [record.audio_sha256, record]));
}

const ownCuts = ({ excluded, proposed }) => (proposed ? intersect(excluded, proposed) : excluded);

/** Join two sets of marks on a clip. What the auditor cut in either is cut, and what they restored is restored. */
function joinedMarks(clip, here, there) {
  const restored = there.proposed ? subtract(here.excluded, [...there.excluded, ...ownCuts(here)]) : [];
  const { proposed, sampled, seconds_taken, assisted } = here;
  return {
    ...{ proposed, sampled, seconds_taken, assisted },
    excluded: union([...subtract(here.excluded, restored), ...ownCuts(there)]),
    language: here.language === clip.language ? there.language : here.language,
    note: here.note || there.note,
    failed: here.failed?.length ? here.failed : there.failed,
    heard: union([...(here.heard ?? []), ...(there.heard ?? [])]),
  };
}

class Answers {
  #cached = {};

  constructor(packet, store) {
    Object.assign(this, { packet, store });
  }

  /** Worked out again only when a record has changed, since every key asks. */
  get #known() {
    const { records } = this.store;
    if (records !== this.#cached.records)
      this.#cached = { records, last: lastRecords(records.map((each) => each.record)) };
    return this.#cached;
  }

  /** The last verdict or signature on the clip, even if it answers other criteria or another dispute. */
  lastRecord(clip) {
    return this.#known.last.get(clip.sha256);
  }

  /** The clip's answer to what this packet asks: these criteria, or this dispute. */
  get(clip) {
    const record = this.lastRecord(clip);
    const covers = (one, other) => Object.keys(other).every((name) => one[name] === other[name]);
    const sameCriteria = (rubric) => rubric && covers(rubric, this.packet.rubric) && covers(this.packet.rubric, rubric);
    return record && (clip.dispute ? record.dispute === clip.dispute : sameCriteria(record.rubric))
      ? record
      : undefined;
  }

  get all() {
    return (this.#known.all ??= this.packet.clips.map((clip) => this.get(clip)).filter(Boolean));
  }

  give(clip, decision, marks, undoes = null) {
    const [uid, given_at] = this.store.stamp();
    const { auditor, rubric } = this.packet;
    const record = {
      ...marks,
      uid,
      given_at,
      auditor,
      rubric,
      decision,
      undoes,
      clip_id: clip.id,
      audio_sha256: clip.sha256,
    };
    this.store.add("verdicts", record);
    return record;
  }

  /** Add a saved file's work to this browser's. Where both have marked a clip, the cuts of both stand. */
  merge(file) {
    const { store } = this;
    const isNew = (record) => !store.get(`record/${record.uid}`);
    const inFile = new Set(file.verdicts.map((record) => record.uid));
    const [before, arrived] = [this.#known.last, lastRecords(file.verdicts.filter(isNew))];
    for (const kind of ["verdicts", "signatures"])
      file[kind].filter(isNew).forEach((each) => store.add(kind, each, true));
    for (const clip of this.packet.clips.filter((clip) => !clip.dispute)) {
      const [answer, given, theirs] = [this.get(clip), before.get(clip.sha256), arrived.get(clip.sha256)];
      const onlyHere = given?.decision && !inFile.has(given.uid) ? given : undefined;
      if (!answer)
        this.#mergeDraft(clip, store.get(`draft/${clip.sha256}`) ?? onlyHere, file.drafts[clip.sha256], theirs);
      else if (onlyHere && theirs) this.#keepCuts(clip, answer, [...ownCuts(onlyHere), ...ownCuts(theirs)]);
    }
  }

  /** `reopened` is a verdict under earlier criteria. Its marks come back by themselves unless a draft hides them. */
  #mergeDraft(clip, here, draft, reopened) {
    const there = draft ?? (here && reopened);
    if (!there) return;
    this.store.set(`draft/${clip.sha256}`, here ? joinedMarks(clip, here, there) : there);
  }

  #keepCuts(clip, answer, cuts) {
    if (!subtract(cuts, answer.excluded).length) return;
    this.give(clip, answer.decision, { ...answer, excluded: union([...answer.excluded, ...cuts]) });
  }
}
