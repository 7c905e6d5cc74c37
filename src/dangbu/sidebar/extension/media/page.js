// What both views share: messages to and from dangbu, labels, and building elements from text.

/** @typedef {{ type: string, [field: string]: any }} Message */

const vscode = acquireVsCodeApi();
const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string>} Outlines on a 16 by 16 grid. */
const ICONS = {
  add: "M8 2.5v11M2.5 8h11",
  check: "M2.5 8.5 6 12l7.5-8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3M5.5 8.5h5M5.5 11.5h5",
  history: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.5V8l2.5 2",
  newChat: "M1.5 2.5h13v9h-7l-3 3v-3h-3zM8 4.5v5M5.5 7h5",
  refresh: "M13.5 8a5.5 5.5 0 1 1-1.8-4.1M12.5 1v3.5H9",
  remove: "M3.5 8h9",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9M6.5 7v4M9.5 7v4",
};

/** @type {Record<string, string>} */
export const labels = {};

/** What was being typed. The page is destroyed whenever its view is hidden. */
export const drafts = {
  /** @type {(name: string) => string} */
  get: (name) => /** @type {any} */ (vscode.getState())?.[name] ?? "",
  /** @type {(name: string, text: string) => void} */
  set: (name, text) => void vscode.setState({ .../** @type {any} */ (vscode.getState()), [name]: text }),
};

/** @type {(type: string, fields?: object) => void} */
export const send = (type, fields = {}) => vscode.postMessage({ type, ...fields });

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} An input, a text area or a select. */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, onclick: () => void, title?: string) => HTMLButtonElement} */
export const linkButton = (text, onclick, title = "") => element("button", { className: "link", onclick, title }, text);

/** @type {(text: string, className: string, onclick: () => void) => HTMLButtonElement} */
export const button = (text, className, onclick) => element("button", { className, onclick }, text);

/** @type {(button: HTMLElement, icon: string, title: string) => void} */
export function setIcon(button, icon, title) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[icon]);
  button.classList.add("icon");
  button.title = button.ariaLabel = title;
  button.replaceChildren(svg);
}

/** @type {(id: string, text: string) => void} An element with no text is hidden. */
export function showText(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}

let lastingProblem = "";

/**
 * One that lasts stays until dangbu takes it back. Another has been read once the user moves on.
 * @param {Partial<Message>} message
 */
export function showProblem({ text = "", lasting = false }) {
  if (lasting) lastingProblem = text;
  showText("problem", text || lastingProblem);
}

/** @param {Record<string, (message: Message) => void>} handlers */
export function start(handlers) {
  /** @type {typeof handlers} */
  const all = { labels: applyLabels, unavailable, problem: showProblem, ...handlers };
  window.addEventListener("message", ({ data }) => all[data.type]?.(data));
  for (const type of ["input", "click"]) document.addEventListener(type, () => showProblem({}), { capture: true });
  send("ready");
}

/** @param {Message} message */
function applyLabels(message) {
  Object.assign(labels, message.labels);
  for (const node of document.querySelectorAll("main *")) {
    if (!(node instanceof HTMLElement)) continue;
    const { text, placeholder, title, icon, name } = node.dataset;
    if (text) node.textContent = labels[text];
    if (placeholder) node.setAttribute("placeholder", labels[placeholder]);
    if (icon && title) setIcon(node, icon, labels[title]);
    if (name) node.ariaLabel = labels[name];
  }
  showProblem({ lasting: true }); // dangbu has started anew, and says again what is wrong.
  showMain(true);
}

/** @param {Message} message */
function unavailable({ text, detail, actions }) {
  const buttons = actions.map((/** @type {Message} */ { type, label }, /** @type {number} */ index) =>
    element("button", { className: index ? "secondary" : "primary", onclick: () => send(type) }, label),
  );
  byId("unavailable").replaceChildren(element("p", {}, text), ...buttons, element("p", { className: "small" }, detail));
  showMain(false);
}

/** @param {boolean} available */
function showMain(available) {
  byId("unavailable").hidden = available;
  document.querySelector("main")?.toggleAttribute("hidden", !available);
}
