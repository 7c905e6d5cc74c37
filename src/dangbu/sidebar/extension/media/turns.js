// The conversation, drawn from the turns that dangbu sends.

import { byId, element, labels, linkButton, send, setIcon } from "./page.js";

/**
 * @typedef {object} Turn
 * @property {string} question
 * @property {string} html The answer, rendered by dangbu with raw HTML off.
 * @property {{ label: string, title: string }[]} notes
 * @property {string[]} notices
 * @property {string} warning
 * @property {string} status What dangbu is doing, while it works on this turn.
 * @property {number | null} progress
 * @property {boolean} sent Whether its request can be shown.
 */

const NEAR_THE_END = 40; // Pixels. Further up the user is reading, and the view stays put.

const conversation = byId("conversation");
let following = true;
let scrolledTo = 0;
conversation.onscroll = () => {
  const { scrollHeight, scrollTop, clientHeight } = conversation;
  // The end also moves away when the answer grows or the view shrinks. Only scrolling up lets go of it.
  following = scrollHeight - scrollTop - clientHeight < NEAR_THE_END || (following && scrollTop >= scrolledTo);
  scrolledTo = scrollTop;
};
new ResizeObserver(followTheEnd).observe(conversation);

/** @param {Turn[]} turns */
export function showTurns(turns) {
  byId("welcome").hidden = turns.length > 0;
  byId("turns").replaceChildren(...turns.map(drawTurn));
  following = true;
  followTheEnd();
}

/** @type {(turn: Turn, index: number) => void} */
export function updateTurn(turn, index) {
  byId("turns").children[index]?.replaceWith(drawTurn(turn, index));
  followTheEnd();
}

function followTheEnd() {
  if (following) conversation.scrollTop = conversation.scrollHeight;
}

/** @type {(turn: Turn, index: number) => HTMLElement} */
function drawTurn(turn, index) {
  const openNote = (/** @type {number} */ number) => send("openNote", { turn: index, number });
  const article = element("article", {}, element("p", { className: "question" }, turn.question));
  if (turn.html) article.append(drawAnswer(turn.html, openNote));
  if (turn.status) article.append(element("p", { className: "status small" }, turn.status));
  if (turn.progress !== null) article.append(element("progress", { value: turn.progress }));
  if (turn.warning) article.append(element("p", { className: "notice", role: "alert" }, turn.warning));
  const notes = turn.notes.map(({ label, title }, place) => linkButton(label, () => openNote(place + 1), title));
  if (notes.length) article.append(element("p", { className: "notes small" }, ...notes));
  article.append(...turn.notices.map((notice) => element("p", { className: "small" }, notice)));
  const showSent = linkButton(labels.showSent, () => send("showSent"));
  if (turn.sent) article.append(element("p", { className: "sent small" }, showSent));
  return article;
}

/** @type {(html: string, openNote: (number: number) => void) => HTMLElement} */
function drawAnswer(html, openNote) {
  const answer = element("div", { className: "answer", innerHTML: html });
  for (const citation of answer.querySelectorAll("button")) {
    citation.onclick = () => openNote(Number(citation.dataset.note));
  }
  for (const code of answer.querySelectorAll("pre")) {
    const copy = element("button", {});
    setIcon(copy, "copy", labels.copy);
    copy.onclick = () => {
      send("copy", { text: code.textContent?.replace(/\n$/, "") });
      setIcon(copy, "check", labels.copied);
      setTimeout(() => setIcon(copy, "copy", labels.copy), 1500);
    };
    const block = element("div", { className: "code" });
    code.replaceWith(block);
    block.append(code, copy);
  }
  return answer;
}
