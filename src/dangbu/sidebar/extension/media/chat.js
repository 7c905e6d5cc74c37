// The chat view: the prompt box, with the choices, the conversation and the negative prompt above it.

import { showChats, showList } from "./chats.js";
import { choiceHandlers } from "./choices.js";
import { negativeHandlers } from "./negative.js";
import { byId, drafts, field, send, showProblem, start } from "./page.js";
import { onRetry, showTurns, updateTurn } from "./turns.js";

const prompt = field("prompt");
let busy = false;
let shiftHeld = false;

function question() {
  return { value: prompt.value, agentSkill: field("agent").value, negativePrompt: field("negative").value };
}

function ask() {
  if (busy || !prompt.value.trim()) return;
  showProblem({});
  showList(false);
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
prompt.onkeydown = (event) => void (shiftHeld = event.shiftKey);
byId("conversation").onkeydown = byId("compose").onkeydown = (event) => {
  if (event.key === "Escape" && busy && !event.isComposing) send("stop");
};
// With an IME one Enter fires keydown twice, the first time before the last syllable is in. It breaks the line once.
prompt.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak" || shiftHeld) return;
  event.preventDefault();
  ask();
});
onRetry((asked) => {
  send("retry", question());
  if (prompt.value.trim() === asked) setPrompt(""); // It was given back when it failed.
  setBusy(true);
  prompt.focus();
});
byId("send").onclick = ask;
byId("stop").onclick = () => send("stop");
byId("show-prompt").onclick = () => send("showPrompt", question());
byId("new-chat").onclick = () => {
  send("newChat");
  showList(false);
  prompt.focus();
};

start({
  ...choiceHandlers,
  ...negativeHandlers,
  updateChats: ({ chats }) => showChats(chats),
  updateConversation(message) {
    showTurns(message.turns, message.keepPlace);
    setBusy(message.busy);
  },
  updateTurn(message) {
    updateTurn(message.turn, message.index);
    setBusy(message.busy);
  },
  restoreQuestion: ({ value }) => setPrompt(prompt.value || value),
});
