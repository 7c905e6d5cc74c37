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
  byId("no-chats").hidden = chats.length > 0;
  byId("chat-list").replaceChildren(...chats.map(drawChat));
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
  const cancel = button(labels.cancel, "secondary", () => item.replaceWith(drawChat(chat)));
  const confirm = button(labels.delete, "primary", () => send("deleteChat", { id: chat.id }));
  item.replaceChildren(element("span", { className: "title", title: chat.title }, chat.title), confirm, cancel);
  cancel.focus();
}

byId("earlier-chats").onclick = () => {
  showList(Boolean(byId("chats").hidden));
  byId("chat-list").querySelector("button")?.focus();
};
byId("chats").onkeydown = (event) => {
  if (event.key !== "Escape") return;
  showList(false);
  byId("earlier-chats").focus();
};
