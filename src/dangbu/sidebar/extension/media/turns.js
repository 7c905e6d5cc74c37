// The conversation, drawn from the turns that dangbu sends.

import { button, byId, element, labels, linkButton, send, setIcon } from "./page.js";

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
 * @property {boolean} retry Whether it can be asked again.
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

/** @type {string[]} Each turn on show, as JSON. */
let drawn = [];
/** @type {(question: string) => void} */
let retry = () => {};

/** @param {typeof retry} handler */
export const onRetry = (handler) => void (retry = handler);

/** @type {(turns: Turn[], keepPlace: boolean) => void} What has not changed stays, with any text selected in it. */
export function showTurns(turns, keepPlace) {
  byId("welcome").hidden = turns.length > 0;
  drawn = drawn.slice(0, turns.length);
  for (const extra of [...byId("turns").children].slice(turns.length)) extra.remove();
  following ||= !keepPlace;
  turns.forEach(placeTurn);
  followTheEnd();
}

/** @type {(turn: Turn, index: number) => void} */
export function updateTurn(turn, index) {
  placeTurn(turn, index);
  followTheEnd();
}

/** @type {(turn: Turn, index: number) => void} */
function placeTurn(turn, index) {
  if (drawn[index] === JSON.stringify(turn)) return;
  drawn[index] = JSON.stringify(turn);
  const old = byId("turns").children[index];
  if (old) old.replaceWith(drawTurn(turn, index));
  else byId("turns").append(drawTurn(turn, index));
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
  if (turn.retry) article.append(button(labels.retry, "secondary retry", () => retry(turn.question)));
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
