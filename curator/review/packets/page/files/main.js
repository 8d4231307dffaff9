// Start the page. It only plays and records: what the answers come to is worked out when they are imported.
/* global $, make, say, loadData, Store, Player, Session, Cuts, View, bindKeys */
"use strict";

/** Each data file calls this with its contents. */
window.receive = (data) => (document.currentScript.data = data);

function bindForm(session) {
  const { packet } = session;
  const ticked = () => [...$("criteria").querySelectorAll(":checked")].map((box) => box.value);
  const onchange = () => session.open && session.amend("your answer to a point", { failed: ticked() });
  $("criteria").append(
    ...packet.criteria.map(([value, text], index) =>
      make(
        "label",
        {},
        make("input", { type: "checkbox", value, onchange, ariaLabel: `Not true: ${text}` }),
        make("span", {}, text),
        make("b", {}, "No", make("kbd", {}, index + 1)),
      ),
    ),
  );

  const keepNote = () => session.open && session.amend("the note", { note: $("note").value.trim() });
  $("note").onblur = keepNote;
  $("note").onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    $("note").blur();
  };
  document.onvisibilitychange = window.onpagehide = () => {
    keepNote();
    session.keepDraft();
    session.settleTime(document.hidden);
  };
  $("volume").oninput = () => ($("audio").volume = 10 ** ($("volume").value / 20));
  $("volume").value = -packet.headroom_db;
  $("volume").oninput();
}

function bindHelp(session) {
  const { store, player } = session;
  $("help").onclose = () => {
    store.set("welcomed", true);
    document.activeElement.blur();
    session.settleTime(false);
    if (session.open && !session.marks.heard.length) player.playExcerpt(0);
  };
  $("load").onclick = () => $("load-file").click();
  $("load-file").onchange = async ({ target }) => {
    const [file] = target.files;
    const loaded = file.size < session.packet.most_bytes && store.readFile(await file.text());
    target.value = "";
    $("help").close();
    say(
      loaded
        ? "Your saved answers are back."
        : "That is not a file that you saved for this project. Nothing was changed.",
    );
    if (loaded) session.continueFrom(loaded);
  };
  if (!store.get("welcomed")) $("help").showModal();
}

loadData("files/packet.js").then((packet) => {
  if (!packet) return document.body.classList.add("incomplete");
  const store = new Store(packet, () => view.draw());
  const player = new Player($("audio"), () => view.drawPlaying());
  const session = new Session(packet, store, player, () => view.draw());
  const cuts = new Cuts(session);
  const view = new View(session, cuts);
  $("auditor").textContent = packet.auditor;
  $("file-name").textContent = packet.returned_name;
  bindForm(session);
  bindKeys(session, cuts, view);
  addEventListener("beforeunload", (event) => store.failed && store.unsaved && event.preventDefault());
  $("app").hidden = false;
  bindHelp(session);
  session.advance();
});
