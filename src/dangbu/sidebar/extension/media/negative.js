// The negative prompt. Its text is dangbu's: the box reports each edit, and takes what other views have changed.

import { byId, element, field, send } from "./page.js";

/** @typedef {import("./page.js").Message} Message */

const box = field("negative");
const checkbox = field("share-negative");
let before = "";
let composing = false;

/** @type {(type: string, fields?: object) => void} */
function report(type, fields) {
  send(type, { before, value: box.value, ...fields });
  before = box.value;
}

box.oninput = () => report("saveNegativePrompt");
box.onblur = () => report("shareNegativePrompt");
checkbox.onchange = () => report("shareNegativePrompt", { shared: checkbox.checked });
box.addEventListener("compositionstart", () => (composing = true));
box.addEventListener("compositionend", () => {
  composing = false;
  report("saveNegativePrompt");
});

/** @type {Record<string, (message: Message) => void>} */
export const negativeHandlers = {
  restoreNegativePrompt({ value, over = box.value }) {
    if (composing || over !== box.value) return; // An edit is on its way, and will be answered in turn.
    // The caret keeps its side of the change.
    const caret = box.selectionStart ?? 0;
    const isChangeAfterCaret = value.startsWith(over.slice(0, caret));
    const moved = isChangeAfterCaret ? caret : Math.max(0, caret + value.length - over.length);
    before = box.value = value;
    if (document.activeElement === box) box.setSelectionRange(moved, moved);
  },
  updateSharedLines({ shared, lines }) {
    checkbox.checked = shared;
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
};
