// Which clip is open, what the auditor has marked on it, and what they can take back. Every change is stored at once.
/* global union, subtract, complement, totalSamples, same, follow, $, make, say, ask, CutList, Answers */
/* exported Session, loadData */
"use strict";

/** Read one of the packet's data files, or give null. From a folder, a page may load nothing but scripts and media. */
function loadData(path) {
  return new Promise((resolve) => {
    const script = make("script", { src: path });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(script.data ?? null);
    };
    document.head.append(script);
  });
}

class Session {
  open = null; // the clip on the screen
  loading = true;
  steps = [];
  #passed = new Set();
  #wanted = null;

  constructor(packet, store, player, onChange) {
    Object.assign(this, { packet, store, player, onChange, answers: new Answers(packet, store) });
  }

  get kept() {
    return complement(this.open.marks.excluded, this.open.clip.samples);
  }

  /** Open the next clip that has no answer, then those left unsure, and then none. */
  advance() {
    const { answers } = this;
    const ahead = this.packet.clips.filter((clip) => !this.#passed.has(clip));
    return this.show(
      ahead.find((clip) => !answers.get(clip)) ?? ahead.find((clip) => answers.get(clip).decision === "unsure"),
    );
  }

  /** Take up the work in a saved file. The open clip is closed first, so that its marks can't hide the file's. */
  continueFrom(file) {
    this.keepDraft();
    [this.open, this.steps] = [null, []];
    this.answers.merge(file);
    this.advance();
  }

  skip() {
    if (this.open) this.#passed.add(this.open.clip);
    else this.#passed.clear();
    this.advance();
  }

  async show(clip, marks) {
    this.keepDraft();
    this.player.pause();
    [this.open, this.loading, this.#wanted] = [null, true, clip];
    const data = clip && (await loadData(`${clip.stem}.js`));
    if (this.#wanted !== clip) return;
    this.loading = false;
    if (clip && !data) {
      say(`A file of “${clip.name}” is missing, so it is skipped. Please unzip the folder again.`);
      this.#passed.add(clip);
      return this.advance();
    }
    if (clip) {
      this.player.load(`${clip.stem}.mp3`, clip.samples);
      this.open = { clip, data, answer: this.answers.get(clip), selection: null, chosen: null, edge: "start", zoom: 0 };
      this.#mark(marks ?? this.#recall());
      if (!$("help").open) this.player.playExcerpt(0);
      scrollTo(0, 0);
    }
    this.onChange();
  }

  get #draftName() {
    return this.open.clip.dispute ? `ruling/${this.open.clip.dispute}` : `draft/${this.open.clip.sha256}`;
  }

  /** A verdict that new criteria have reopened still gives its marks, or what it excluded would slip back in. */
  #recall() {
    const { clip, data, answer } = this.open;
    const draft = this.store.get(this.#draftName);
    const earlier = answer ?? draft ?? (!clip.dispute && this.answers.lastRecord(clip));
    const marks = Object.fromEntries(
      Object.entries(data.marks).map(([name, value]) => [name, earlier?.[name] ?? value]),
    );
    if (earlier) marks.proposed = earlier.proposed ?? null;
    marks.failed = marks.failed.filter((name) => name in this.packet.rubric);
    if (clip.dispute) marks.excluded = union([...marks.excluded, ...data.dispute.locked]);
    if (!clip.dispute && (answer?.decision ?? "unsure") === "unsure" && !same(marks.proposed, data.marks.proposed)) {
      const { proposed, sampled, excluded } = data.marks; // they marked it before this proposal was made
      Object.assign(marks, { proposed, sampled, assisted: true, excluded: union([...marks.excluded, ...excluded]) });
    }
    return { ...marks, note: answer?.reason ?? marks.note };
  }

  #mark(marks, cuts = CutList.of(marks.excluded, this.open.data.presentation.cuts)) {
    Object.assign(this.open, { marks, cuts, since: performance.now() });
    const { plan } = this.open.data.presentation;
    this.player.replaceExcerpts(follow(plan, this.kept, this.open.clip.samples, this.packet.audition));
  }

  /** The marks, with the listening brought up to this moment. */
  get marks() {
    const { marks, since } = this.open;
    const seconds = marks.seconds_taken + (performance.now() - since) / 1000;
    return {
      ...marks,
      heard: union([...marks.heard, ...this.player.heard]),
      seconds_taken: Number(seconds.toFixed(2)),
    };
  }

  /** Count the time since the last change, or drop it if the auditor was away from the clip. */
  settleTime(counts) {
    if (this.open) Object.assign(this.open, { marks: counts ? this.marks : this.open.marks, since: performance.now() });
  }

  /** Keep what was heard of a clip that is left unjudged, unless another tab has marked or judged it meanwhile. */
  keepDraft() {
    if (!this.open || this.answers.get(this.open.clip)) return;
    const { heard, seconds_taken } = this.marks;
    if (heard.length)
      this.store.set(this.#draftName, { ...(this.store.get(this.#draftName) ?? this.marks), heard, seconds_taken });
  }

  /** Change the language, the note, the ticks or the cuts. A verdict that stands is given again with the change. */
  amend(what, changes, cuts = this.open.cuts) {
    const { clip, marks, answer } = this.open;
    if (same({ ...marks, ...changes }, marks)) return Object.assign(this.open, { cuts });
    const [before, after] = [this.marks, { ...this.marks, ...changes }];
    const again =
      answer?.decision &&
      !changes.failed &&
      this.answers.give(clip, answer.decision, { ...after, failed: answer.failed });
    if (!answer) this.store.set(this.#draftName, after);
    if (answer?.signer) say("Sign again to make this change count.");
    this.steps.push({ what, clip, marks: before, cuts: this.open.cuts, record: again });
    this.open.answer = again || answer;
    this.#mark(after, cuts);
    this.onChange();
  }

  decide(decision, evenUnheard = false) {
    const { open, marks } = this;
    if (this.player.broken) return say("A clip that can't be played can't be judged. Please skip it.");
    if (open.clip.dispute && decision === "unsure") return this.skip();
    if (decision === "valid" && !evenUnheard && totalSamples(marks.heard) < this.packet.least_heard) {
      const question = { title: "You haven't heard any of this clip", text: "Approve it anyway?", yes: "Approve it" };
      return ask(question, () => this.decide(decision, true));
    }
    if (open.clip.dispute) return this.#sign(decision === "valid");
    const failed = decision === "valid" ? [] : marks.failed;
    if (decision === "valid" && marks.failed.length && !same(marks.failed, open.answer?.failed)) {
      return say("You answered “No” to a point. Take that back, or press Invalid.");
    }
    if (decision === "invalid" && !failed.length && !open.askedWhy) {
      open.askedWhy = true;
      $("criteria").scrollIntoView({ block: "center" });
      return say("Press “No” beside what is wrong, then Invalid. For another reason, just press Invalid again.");
    }
    // Saying the same again would only make the signatures on a settled dispute lapse.
    const repeated = open.answer?.decision === decision && same(open.answer.failed, failed);
    this.#finish(`marked ${decision}`, !repeated && this.answers.give(open.clip, decision, { ...marks, failed }));
  }

  #sign(accept) {
    const { clip, data, marks } = this.open;
    if (accept && totalSamples(this.kept) < this.packet.least_kept)
      return say("Too little is left to accept this clip.");
    if (accept && !marks.language) return say("The auditors named different languages. Please choose one first.");
    const sign = (reason) => {
      if (!reason.trim()) throw new RangeError("A decision needs a reason. A few words are enough.");
      const [uid, signed_at] = this.store.stamp();
      const excluded = subtract(marks.excluded, data.dispute.locked);
      const ruling = { accept, reason, excluded, language: marks.language || clip.language, dispute: clip.dispute };
      const record = {
        uid,
        signed_at,
        clip_id: clip.id,
        audio_sha256: clip.sha256,
        signer: this.packet.auditor,
        ...ruling,
      };
      this.store.add("signatures", record);
      this.#finish(accept ? "signed to accept" : "signed to reject", record);
    };
    if (marks.note.trim()) sign(marks.note);
    else
      ask({ title: `Why do you ${accept ? "accept" : "reject"} it?`, yes: "Sign", value: "" }, (reason) =>
        sign(reason.slice(0, 2000)),
      );
  }

  #finish(what, record) {
    const { clip, cuts } = this.open;
    this.steps.push({ what: "your answer", clip, marks: this.marks, cuts, record });
    this.store.set(this.#draftName, undefined);
    this.#passed.add(clip);
    say(`Clip ${this.packet.clips.indexOf(clip) + 1} is ${what}.`);
    this.advance();
  }

  async undo() {
    const step = this.steps.pop();
    if (!step) return say("There is nothing to undo. “All clips” opens an earlier answer.");
    const { what, clip, marks, cuts, record } = step;
    const sent = record?.signer && this.store.get(`record/${record.uid}`)?.saved;
    if (record?.decision) this.answers.give(clip, "undo", marks, record.uid);
    else if (record && !sent) this.store.set(`record/${record.uid}`, undefined);
    this.#passed.delete(clip);
    if (this.open?.clip !== clip) await this.show(clip, marks);
    if (this.open?.clip !== clip) return;
    this.open.answer = this.answers.get(clip);
    if (!this.open.answer) this.store.set(this.#draftName, marks);
    this.#mark(marks, cuts);
    say(sent ? "That signature is in a saved file already. Sign again to replace it." : `Undid ${what}.`);
    this.onChange();
  }
}
