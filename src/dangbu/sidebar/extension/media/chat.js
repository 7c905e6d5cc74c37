// The chat view: the negative prompt and the prompt box, with the choices and the conversation above them.

import { choiceHandlers } from "./choices.js";
import { byId, drafts, element, field, send, showText, start } from "./page.js";
import { showTurns, updateTurn } from "./turns.js";

const prompt = field("prompt");
const negative = field("negative");
let busy = false;
let shiftHeld = false;

function question() {
  return { value: prompt.value, agentSkill: field("agent").value, negativePrompt: negative.value };
}

function ask() {
  if (busy || !prompt.value.trim()) return;
  showText("problem", "");
  send("ask", question());
  setPrompt("");
  setBusy(true);
  prompt.focus();
}

/** @param {string} text */
function setPrompt(text) {
  prompt.value = text;
  drafts.set("prompt", text);
}

/** @param {boolean} working */
function setBusy(working) {
  busy = working;
  if (!busy && document.activeElement === byId("stop")) prompt.focus();
  byId("send").hidden = busy;
  byId("stop").hidden = !busy;
  byId("conversation").ariaBusy = String(busy);
}

prompt.value = drafts.get("prompt");
prompt.oninput = () => drafts.set("prompt", prompt.value);
prompt.onkeydown = (event) => {
  shiftHeld = event.shiftKey;
  if (event.key === "Escape" && busy && !event.isComposing) send("stop");
};
// With an IME one Enter fires keydown twice, the first time before the last syllable is in. It breaks the line once.
prompt.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak" || shiftHeld) return;
  event.preventDefault();
  ask();
});
negative.oninput = () => send("saveNegativePrompt", { value: negative.value });
negative.onchange = byId("share-negative").onchange = () => {
  send("shareNegativePrompt", { value: negative.value, shared: field("share-negative").checked });
};
byId("send").onclick = ask;
byId("stop").onclick = () => send("stop");
byId("show-prompt").onclick = () => send("showPrompt", question());
byId("new-chat").onclick = () => {
  send("newChat");
  prompt.focus();
};

start({
  ...choiceHandlers,
  updateConversation(message) {
    showTurns(message.turns);
    setBusy(message.busy);
  },
  updateTurn(message) {
    updateTurn(message.turn, message.index);
    setBusy(message.busy);
  },
  restoreQuestion: ({ value }) => setPrompt(prompt.value || value),
  restoreNegativePrompt: ({ value }) => (negative.value = value),
  updateSharedLines({ shared, lines }) {
    field("share-negative").checked = shared;
    const items = lines.map((/** @type {Record<string, string>} */ { text, level, label, title }) =>
      element(
        "li",
        { title },
        element("span", { className: `badge ${level}` }, label),
        " ",
        element("span", { className: "line" }, text),
      ),
    );
    byId("negative-lines").replaceChildren(...items);
    byId("negative-lines").hidden = !items.length;
  },
});
