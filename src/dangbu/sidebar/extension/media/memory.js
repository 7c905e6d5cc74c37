// The Memory view: this project's habits, and the calls that guards stopped.

import { byId, drafts, element, field, labels, linkButton, send, showText, start } from "./page.js";

/**
 * @typedef {object} Habit
 * @property {string} id
 * @property {string} quote
 * @property {{ level: string, label: string, title: string }[]} badges
 * @property {string[]} origin
 * @property {string[]} actions Each is a message type and a label.
 */
/** @typedef {{ call: string, quote: string, origin: string }} Stop */

const search = field("search");

/** @type {(text: string, className: string, onclick: () => void) => HTMLButtonElement} */
const button = (text, className, onclick) => element("button", { className, onclick }, text);

/** @param {Habit} habit */
function drawHabit(habit) {
  const item = element("li", { id: `habit-${habit.id}` });
  const badges = habit.badges.map(({ level, label, title }) => {
    return element("span", { className: `badge ${level}`, title }, label);
  });
  const actions = [
    linkButton(labels.edit, () => edit(item, habit)),
    ...habit.actions.map((type) => linkButton(labels[type], () => send(type, { id: habit.id }))),
    linkButton(labels.forget, () => confirmForgetting(item, habit)),
  ];
  item.append(
    element("p", { className: "quote" }, habit.quote),
    element("p", { className: "facts small" }, ...badges, habit.origin[0]),
    ...habit.origin.slice(1).map((line) => element("p", { className: "small origin", title: line }, line)),
    element("p", { className: "actions small" }, ...actions),
  );
  return item;
}

/** @type {(item: HTMLElement, habit: Habit) => void} */
function edit(item, habit) {
  const text = element("textarea", { value: habit.quote, rows: 3, ariaLabel: labels.edit });
  openDialog(item, habit, text, labels.save, () => send("editHabit", { id: habit.id, quote: text.value }));
  text.focus();
}

/** @type {(item: HTMLElement, habit: Habit) => void} */
function confirmForgetting(item, habit) {
  const warning = element("p", { className: "notice" }, labels.forgetWarning);
  const content = element("div", {}, element("p", { className: "quote" }, habit.quote), warning);
  openDialog(item, habit, content, labels.forget, () => send("forgetHabit", { id: habit.id })).focus();
}

/**
 * In the habit's place, as a webview has no modal dialogs. Returns the button that cancels.
 * @type {(item: HTMLElement, habit: Habit, content: Node, label: string, act: () => void) => HTMLElement}
 */
function openDialog(item, habit, content, label, act) {
  const close = () => {
    const restored = drawHabit(habit);
    item.replaceWith(restored);
    restored.querySelector("button")?.focus();
  };
  const cancel = button(labels.cancel, "secondary", close);
  const confirm = button(label, "primary", () => {
    act();
    close();
  });
  item.className = "dialog";
  item.replaceChildren(content, element("div", { className: "row" }, confirm, cancel));
  item.onkeydown = (event) => {
    if (event.key === "Escape" && !event.isComposing) close();
  };
  return cancel;
}

/** @param {Stop} stop */
function drawStop({ call, quote, origin }) {
  const lines = [quote, origin].map((line) => element("p", { className: "small" }, line));
  return element("li", {}, element("code", {}, call), ...lines);
}

/** @param {Habit[]} habits */
function showHabits(habits) {
  // A refresh must not take away what the user is editing, nor their place on the keyboard.
  const focused = document.activeElement;
  const focusedId = focused?.closest("#habits li")?.id;
  const items = habits.map((habit) => document.querySelector(`#habit-${habit.id}.dialog`) ?? drawHabit(habit));
  byId("habits").replaceChildren(...items);
  if (!focusedId) return;
  const next = focused?.isConnected ? focused : (document.querySelector(`#${focusedId} button`) ?? search);
  /** @type {HTMLElement} */ (next).focus();
}

search.value = drafts.get("search");
search.oninput = () => {
  drafts.set("search", search.value);
  send("searchMemory", { query: search.value });
};

start({
  updateMemory({ query, habits, habitsNote, stops, stopsNote }) {
    if (query !== search.value) return send("searchMemory", { query: search.value });
    showHabits(habits);
    showText("habits-note", habitsNote);
    byId("stops").replaceChildren(...stops.map(drawStop));
    showText("stops-note", stopsNote);
  },
});
