// The Memory view: this project's habits, candidates and adopted lines, and the calls that were stopped or let pass.

import {
  button,
  byId,
  drafts,
  element,
  field,
  labels,
  linkButton,
  send,
  showProblem,
  showText,
  start,
} from "./page.js";

/**
 * @typedef {object} Habit
 * @property {string} id
 * @property {string} quote
 * @property {string} list The id of the list that it belongs in.
 * @property {{ level: string, label: string, title: string }[]} badges
 * @property {string[]} origin
 * @property {string[]} actions Each is a message type and a label.
 */
/** @typedef {{ call: string, quote: string, origin: string }} Stop */

const search = field("search");
/** @type {Map<string, Habit>} As dangbu last sent them. */
let records = new Map();

/** @param {Habit} habit */
function drawHabit(habit) {
  const item = element("li", { id: `habit-${habit.id}` });
  const isAdopted = habit.list === "adopted";
  const badges = habit.badges.map(({ level, label, title }) => {
    return element("span", { className: `badge ${level}`, title }, label);
  });
  const [forget, warning] = isAdopted ? [labels.unadopt, labels.unadoptWarning] : [labels.forget, labels.forgetWarning];
  const actions = [
    ...(isAdopted ? [] : [linkButton(labels.edit, () => edit(item, habit, habit.quote).focus())]),
    ...habit.actions.map((type) => linkButton(labels[type], () => send(type, { id: habit.id }))),
    linkButton(forget, () => confirmForgetting(item, habit, forget, warning)),
  ];
  item.append(
    element("p", { className: "quote" }, habit.quote),
    element("p", { className: "facts small" }, ...badges, habit.origin[0]),
    ...habit.origin.slice(1).map((line) => element("p", { className: "small origin", title: line }, line)),
    element("p", { className: "actions small" }, ...actions),
  );
  const draft = drafts.get(item.id);
  if (draft) edit(item, habit, draft);
  return item;
}

/** @type {(item: HTMLElement, habit: Habit, value: string) => HTMLElement} */
function edit(item, habit, value) {
  const text = element("textarea", { value, rows: 3, ariaLabel: labels.edit });
  text.oninput = () => drafts.set(item.id, text.value);
  openDialog(item, habit, text, labels.save, () => send("editHabit", { id: habit.id, quote: text.value }));
  return text;
}

/** @type {(item: HTMLElement, habit: Habit, label: string, warning: string) => void} */
function confirmForgetting(item, habit, label, warning) {
  const notice = element("p", { className: "notice" }, warning);
  const content = element("div", {}, element("p", { className: "quote" }, habit.quote), notice);
  openDialog(item, habit, content, label, () => send("forgetHabit", { id: habit.id })).focus();
}

/**
 * In the habit's place, as a webview has no modal dialogs. It stays open until dangbu has done what was asked.
 * Returns the button that cancels.
 * @type {(item: HTMLElement, habit: Habit, content: Node, label: string, act: () => void) => HTMLElement}
 */
function openDialog(item, habit, content, label, act) {
  const cancel = button(labels.cancel, "secondary", () => closeDialog(habit.id));
  item.className = "dialog";
  item.replaceChildren(content, element("div", { className: "row" }, button(label, "primary", act), cancel));
  item.onkeydown = (event) => {
    if (event.key === "Escape" && !event.isComposing) closeDialog(habit.id);
  };
  return cancel;
}

/** @param {string} id */
function closeDialog(id) {
  drafts.set(`habit-${id}`, "");
  const [item, habit] = [document.querySelector(`#habit-${id}.dialog`), records.get(id)];
  if (!item) return;
  const restored = habit && drawHabit(habit);
  item.replaceWith(...(restored ? [restored] : []));
  (restored?.querySelector("button") ?? search).focus();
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
  const focusedId = focused?.closest("li")?.id;
  const edits = [...document.querySelectorAll("li.dialog:has(textarea)")];
  records = new Map(habits.map((habit) => [habit.id, habit]));
  const items = habits.map((habit) => document.querySelector(`#habit-${habit.id}.dialog`) ?? drawHabit(habit));
  for (const list of ["habits", "candidates", "adopted"]) {
    byId(list).replaceChildren(...items.filter((_, place) => habits[place].list === list));
  }
  byId("habits").prepend(...edits.filter((item) => !item.isConnected));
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
  updateMemory(message) {
    if (message.query !== search.value) return send("searchMemory", { query: search.value });
    showHabits([...message.habits, ...message.adopted]);
    for (const list of ["stops", "lifts"]) byId(list).replaceChildren(...message[list].map(drawStop));
    for (const list of ["habits", "candidates", "adopted", "stops"]) showText(`${list}-note`, message[`${list}Note`]);
  },
  habitChanged: ({ id }) => closeDialog(id),
  problem(message) {
    const item = document.getElementById(`habit-${message.id}`);
    if (!item) return showProblem(message);
    const notice = element("p", { className: "notice error", role: "alert" }, message.text);
    item.querySelector(".error")?.remove();
    item.lastElementChild?.before(notice);
    item.scrollIntoView({ block: "nearest" });
  },
});
