// The list of this project's chats, which takes the conversation's place while it is open.

import { button, byId, element, labels, send, setIcon } from "./page.js";

/** @typedef {{ id: string, title: string, detail: string, current: boolean }} Chat */

/** @param {boolean} open */
export function showList(open) {
  byId("chats").hidden = !open;
  byId("conversation").hidden = open;
  byId("earlier-chats").ariaExpanded = String(open);
}

/** @param {Chat[]} chats */
export function showChats(chats) {
  const list = byId("chat-list");
  const place = [...list.children].findIndex((item) => item.contains(document.activeElement));
  byId("no-chats").hidden = chats.length > 0;
  list.replaceChildren(...chats.map(drawChat));
  if (place >= 0 && document.hasFocus()) focusOn(list.children[place] ?? list.lastElementChild);
}

/** @param {Element | null} item Drawn anew, it would leave the keyboard nowhere. */
function focusOn(item) {
  (item?.querySelector("button") ?? byId("earlier-chats")).focus();
}

/** @param {Chat} chat */
function drawChat(chat) {
  const open = button("", "open", () => {
    send("openChat", { id: chat.id });
    showList(false);
    byId("prompt").focus();
  });
  open.append(element("span", { title: chat.title }, chat.title), element("span", { className: "small" }, chat.detail));
  const remove = button("", "", () => confirmDeleting(item, chat));
  setIcon(remove, "trash", labels.deleteChat);
  const item = element("li", { className: "row", ariaCurrent: String(chat.current) }, open, remove);
  return item;
}

/** @type {(item: HTMLElement, chat: Chat) => void} */
function confirmDeleting(item, chat) {
  const cancel = button(labels.cancel, "secondary", () => {
    const restored = drawChat(chat);
    item.replaceWith(restored);
    focusOn(restored);
  });
  const confirm = button(labels.delete, "primary", () => send("deleteChat", { id: chat.id }));
  item.replaceChildren(element("span", { className: "title", title: chat.title }, chat.title), confirm, cancel);
  cancel.focus();
}

byId("earlier-chats").onclick = () => {
  showList(Boolean(byId("chats").hidden));
  focusOn(byId("chat-list").firstElementChild);
};
byId("chats").onkeydown = byId("earlier-chats").onkeydown = (event) => {
  if (event.key !== "Escape" || byId("chats").hidden) return;
  event.stopPropagation(); // It closes the list, and does not also stop the answer.
  showList(false);
  byId("earlier-chats").focus();
};
