// The auditor's work, kept in the browser. Each record has a key of its own, so two tabs lose nothing of each other's.
/* global $, make, say */
/* exported Store */
"use strict";

class Store {
  #entries = new Map();
  #records = null; // sorted when first asked for, since every key needs them and few change them
  failed = false;

  constructor(packet, onChangeElsewhere) {
    this.packet = packet;
    this.hashes = new Set(packet.clips.map((clip) => clip.sha256));
    this.prefix = `asmr-curator/${packet.project}/${encodeURIComponent(packet.auditor)}/`;
    this.#guarded(() => Object.keys(localStorage).forEach((key) => this.#take(key, localStorage.getItem(key))));
    addEventListener("storage", ({ key, newValue }) => this.#take(key, newValue) && onChangeElsewhere());
  }

  #take(key, text) {
    if (!key?.startsWith(this.prefix)) return false;
    const name = key.slice(this.prefix.length);
    if (name.startsWith("record/")) this.#records = null;
    return text ? this.#entries.set(name, JSON.parse(text)) : this.#entries.delete(name);
  }

  /** Where storage is forbidden or full, the work goes on in memory, under a warning. */
  #guarded(use) {
    try {
      use();
    } catch {
      this.failed = true;
      $("storage-warning").hidden = false;
    }
  }

  get(name) {
    return this.#entries.get(name);
  }

  set(name, value) {
    const key = this.prefix + name;
    this.#take(key, JSON.stringify(value));
    this.#guarded(() =>
      value === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value)),
    );
  }

  /** Keep a verdict or a signature. */
  add(kind, record, saved = false) {
    this.set(`record/${record.uid}`, { kind, record, packet: this.packet.name, saved });
  }

  /** Return the verdicts and signatures on this packet's clips, and those given in an earlier packet of its name. */
  get records() {
    this.#records ??= [...this.#entries]
      .filter(([name]) => name.startsWith("record/"))
      .filter(([, entry]) => entry.packet === this.packet.name || this.hashes.has(entry.record.audio_sha256))
      .map(([, entry]) => [Store.dateOf(entry.record), entry])
      .sort(([first], [second]) => first - second)
      .map(([, entry]) => entry);
    return this.#records;
  }

  static dateOf(record) {
    return Date.parse(record.given_at ?? record.signed_at);
  }

  get unsaved() {
    return this.records.filter((entry) => !entry.saved).length;
  }

  /** Make an id, and a date after all earlier ones even if the computer's clock was turned back. */
  stamp() {
    const last = this.records.at(-1);
    const moment = Math.max(Date.now(), last ? Store.dateOf(last.record) + 1 : 0);
    const digits = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
    return [digits.join(""), new Date(moment).toISOString()];
  }

  saveFile() {
    const { packet, records } = this;
    const of = (kind) => records.filter((entry) => entry.kind === kind).map((entry) => entry.record);
    const drafts = Object.fromEntries(packet.clips.map(({ sha256 }) => [sha256, this.get(`draft/${sha256}`)]));
    const file = { ...packet.returned, verdicts: of("verdicts"), signatures: of("signatures"), drafts };
    const text = JSON.stringify(file, (key, value) => value?.toWellFormed?.() ?? value); // half an emoji is not text
    const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/json" }));
    make("a", { href, download: packet.returned_name }).click();
    for (const entry of records) if (!entry.saved) this.set(`record/${entry.record.uid}`, { ...entry, saved: true });
    say(`Saved ${packet.returned_name} to your downloads. Please send that file back.`);
  }

  /** Return what a saved file holds, or null if it is no such file. */
  readFile(text) {
    let file;
    try {
      file = JSON.parse(text);
    } catch {
      return null;
    }
    if (["kind", "project", "auditor"].some((key) => file?.[key] !== this.packet.returned[key])) return null;
    const marked = (each) => Array.isArray(each?.excluded) && each.excluded.every(Array.isArray);
    const whole = (list) => Array.isArray(list) && list.every((each) => marked(each) && each.uid && Store.dateOf(each));
    const { verdicts = [], signatures = [] } = file;
    const drafts = file.drafts ?? {};
    const intact = whole(verdicts) && whole(signatures) && Object.values(drafts).every(marked);
    return intact ? { verdicts, signatures, drafts } : null;
  }
}
