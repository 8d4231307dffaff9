// The keys, which are the terminal's. A button presses the key that its `data-key` names.
/* global RATE, parseTime, $, make, say, ask, choose, View, CUT_LETTERS */
/* exported bindKeys */
"use strict";

/** Give each line of the help with its keys and what they do. */
function keyTable(session, cuts, view) {
  const { player, packet, store } = session;
  const listen = (start) => {
    session.open.chosen = null;
    player.listen(start);
  };
  const seek = (seconds) => player[player.playing ? "listen" : "place"](player.position + seconds * RATE);
  const playExcerpt = (index) => {
    session.open.chosen = null;
    player.playExcerpt(Math.min(Math.max(index, 0), player.excerpts.length - 1));
  };
  /** The next of these places, or the one before, going round. One that has only just played is not before. */
  const neighbour = (starts, step) => {
    const sorted = [...starts].sort((first, second) => step * (first - second));
    return sorted.find((start) => (step > 0 ? start > player.position : start < player.position - RATE)) ?? sorted[0];
  };
  const stepExcerpt = (step) => {
    const starts = player.excerpts.map((excerpt) => excerpt.start);
    playExcerpt(player.excerpt === null ? starts.indexOf(neighbour(starts, step)) : player.excerpt + step);
  };
  let sought = "flag";
  const stepTo = (kind, step) => {
    const starts = session.open.data.places[(sought = kind)];
    return starts.length ? listen(neighbour(starts, step)) : say(`No ${kind} is marked in this clip.`);
  };
  const volume = (step) => {
    $("volume").stepUp(step);
    $("volume").oninput();
  };
  const nudge = (step) => cuts.moveChosenEdge((position) => position + step * packet.nudge);
  const change = (changes) => {
    Object.assign(session.open, changes);
    view.draw();
  };
  const mark = () => {
    change({ mark: player.position });
    say("Marked. Go to the other end of the part, and press X or K.");
  };
  const jump = () => {
    session.open.jumping = true;
    say("Press the cut's letter.");
  };
  const goTo = () =>
    ask({ title: "Go to which time?", value: "" }, (typed) => listen(parseTime(typed, session.open.clip.samples)));
  const language = () => {
    const codes = new Set([...packet.brief.languages, ...Object.keys(packet.language_names)]);
    const choice = (code) => ({
      label: view.languageName(code),
      detail: code,
      act: () => session.amend("the language", { language: code }),
    });
    choose("Which language is spoken?", [...codes].map(choice));
  };
  const allClips = () => {
    const { answers } = session;
    const label = (clip, index) => `${index + 1}. ${clip.title || clip.name}`;
    const choice = (clip, index) => ({
      label: label(clip, index),
      detail: View.answerName(answers.get(clip)),
      act: () => session.show(clip),
    });
    choose("All clips", packet.clips.map(choice));
  };
  const help = () => {
    player.pause();
    $("help").showModal();
  };
  const save = () => {
    session.keepDraft();
    store.saveFile();
    view.draw();
  };
  const ticks = [...$("criteria").querySelectorAll("input")].map((box, index) => [index + 1, () => box.click()]);
  return [
    ["V", "Valid", { v: () => session.decide("valid") }],
    ["1–9", "Answer “No” to that point", Object.fromEntries(ticks)],
    [
      "I",
      "Invalid",
      { i: () => session.decide("invalid"), Enter: () => session.open.askedWhy && session.decide("invalid") },
    ],
    ["U", "Unsure: ask me again later", { u: () => session.decide("unsure") }],
    ["S", "Skip", { s: () => session.skip() }],
    ["Z", "Undo", { z: () => session.undo() }],
    ["R", "All clips", { r: allClips }],
    ["N", "Write a note", { n: () => $("note").focus() }],
    ["L", "Correct the language", { l: language }],
    ["Space", "Play or pause", { " ": () => player.toggle() }],
    ["← →", "Back or on 5 seconds", { ArrowLeft: () => seek(-5), ArrowRight: () => seek(5) }],
    ["↓ ↑", "Back or on a minute", { ArrowDown: () => seek(-60), ArrowUp: () => seek(60) }],
    [", .", "Previous or next excerpt", { ",": () => stepExcerpt(-1), ".": () => stepExcerpt(1) }],
    ["A", "Replay the excerpts", { a: () => playExcerpt(0) }],
    ["O", "Listen on from here", { o: () => listen(player.position) }],
    ["G", "Go to a time", { g: goTo }],
    ["F W", "Next doubtful place, or whisper", { f: () => stepTo("flag", 1), w: () => stepTo("whisper", 1) }],
    ["P", "The previous one", { p: () => stepTo(sought, -1) }],
    ["- +", "Quieter or louder", { "-": () => volume(-1), "+": () => volume(1), "=": () => volume(1) }],
    [
      "[ ]",
      "Previous or next cut",
      { "[": () => cuts.step(-1), "]": () => cuts.step(1), PageUp: () => cuts.step(-1), PageDown: () => cuts.step(1) },
    ],
    ["J", "Jump to a cut by its letter", { j: jump }],
    ["T", "Restore that cut, or cut it again", { t: () => cuts.toggle() }],
    ["E", "Choose its other edge", { e: () => cuts.otherEdge() }],
    ["< >", "Nudge that edge", { "<": () => nudge(-1), ">": () => nudge(1) }],
    ["H", "Move that edge to here", { h: () => cuts.moveChosenEdge(() => player.position) }],
    ["X", "Cut a part", { x: () => cuts.askFor(false) }],
    ["K", "Keep only a part", { k: () => cuts.askFor(true) }],
    ["M", "Mark one end of a part", { m: mark, Escape: () => change({ mark: undefined, selection: null }) }],
    ["C", "Reset the cuts", { c: () => cuts.reset() }],
    ["D", "Zoom the close-up", { d: () => change({ zoom: session.open.zoom + 1 }) }],
    ["Q", "Save the file to send back", { q: save }],
    ["?", "Help", { "?": help, F1: help }],
  ];
}

/** Name a key as a Latin keyboard would, under Caps Lock, an input method or another alphabet. */
function keyName({ key, code, shiftKey }) {
  if (shiftKey && key in { ArrowLeft: 1, ArrowRight: 1 }) return key === "ArrowLeft" ? "<" : ">";
  const plain = key.normalize("NFKC");
  if (/^[ -~]$/.test(plain)) return plain.toLowerCase();
  const marks = { Comma: ",<", Period: ".>", BracketLeft: "[[", BracketRight: "]]", Slash: "/?", Space: "  " };
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? marks[code]?.[Number(shiftKey)] ?? key;
}

function bindKeys(session, cuts, view) {
  const table = keyTable(session, cuts, view);
  const actions = new Map(table.flatMap(([, , keys]) => Object.entries(keys)));
  $("keys").append(...table.flatMap(([shown, help]) => [make("dt", {}, shown), make("dd", {}, help)]));

  function press(key) {
    const { open, loading } = session;
    if (loading || (!open && !["s", "z", "r", "q", "?", "F1"].includes(key))) return;
    const jumping = open?.jumping && CUT_LETTERS.includes(key);
    if (open) open.jumping = false;
    if (jumping) cuts.choose(cuts.list[CUT_LETTERS.indexOf(key)]);
    else if (actions.has(key)) actions.get(key)();
    else say(`${key.toUpperCase()} does nothing here. Press ? to see the keys.`);
  }

  for (const button of document.querySelectorAll("[data-key]")) {
    const { key } = button.dataset;
    if (key !== " ") button.append(make("kbd", { ariaHidden: "true" }, key.toUpperCase()));
    // The second click of a double one would judge the next clip.
    button.onclick = (event) => (event.detail > 1 && "vus".includes(key)) || press(key);
  }
  // After a click, Space should play, not press that button again.
  const unfocus = ({ detail }) =>
    detail && document.activeElement.matches("#app :is(button, input)") && document.activeElement.blur();
  document.addEventListener("click", unfocus, { capture: true });

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = keyName(event);
    const altGr = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(key));
    const shortcut = !altGr && (event.ctrlKey || event.metaKey || event.altKey) && key !== "z";
    const itsOwn =
      target.matches("button, input") &&
      (key === " " || key === "Enter" || (target.type === "range" && key.startsWith("Arrow")));
    if (
      shortcut ||
      itsOwn ||
      target === $("note") ||
      target.closest("dialog[open]") ||
      document.querySelector("dialog[open]")
    )
      return;
    if (key.length > 1 && !actions.has(key)) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow") || "<>-+=".includes(key)) press(key);
  });
}
