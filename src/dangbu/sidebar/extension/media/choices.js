// The top of the chat view: the model, the brain, the skill, and the form that makes a skill.

import { byId, drafts, element, field, labels, send, showText } from "./page.js";

/** @typedef {import("./page.js").Message} Message */
/** @typedef {{ value: string, label: string, group?: string, title?: string }} Choice */

/** @type {Record<string, (message: Message) => void>} */
export const choiceHandlers = {
  updateModels({ models, selected, advice, searching }) {
    const nothing = { value: "", label: searching ? labels.searching : labels.noModel };
    fillSelect("model", selected ? models : [nothing, ...models], selected);
    showText("model-advice", advice);
  },
  updateBrains({ brains, selected }) {
    fillSelect("brain", [{ value: "", label: "None" }, ...brains], selected);
    byId("remove-brain").hidden = !selected;
  },
  updateAgentList({ agents, selected, folder, fallback, notice, shared, shareLabel }) {
    const choices = agents.map((/** @type {Message} */ { name, group, path }) => {
      return { value: name, label: name, group, title: path };
    });
    fillSelect("agent", [{ value: "", label: "None" }, ...choices], selected);
    field("open-agent").disabled = !selected;
    showText("skills-folder", folder);
    byId("skills-folder").title = labels.pickSkillsFolder;
    Object.assign(byId("skills-fallback"), { hidden: !fallback, title: fallback });
    showText("skills-notice", notice);
    byId("share-agent-row").hidden = !selected && !shared;
    field("share-agent").checked = shared;
    showText("share-agent-label", shareLabel);
  },
  agentCreated() {
    for (const id of ["agent-name", "agent-prompt"]) drafts.set(id, (field(id).value = ""));
    showForm(false);
    byId("prompt").focus();
  },
  agentRefused({ text, exists, label = labels.overwrite }) {
    byId("overwrite-agent").textContent = label;
    showRefusal(text, exists);
  },
};

/** @type {(id: string, choices: Choice[], selected: string) => void} */
function fillSelect(id, choices, selected) {
  const select = field(id);
  const chosen = choices.find(({ value }) => value === selected);
  select.title = chosen?.title || (chosen?.label ?? "");
  // Replacing the options would close a list that the user has open.
  if (select.dataset.choices !== JSON.stringify(choices)) fillOptions(select, choices);
  select.value = selected;
}

/** @type {(select: HTMLElement, choices: Choice[]) => void} */
function fillOptions(select, choices) {
  select.dataset.choices = JSON.stringify(choices);
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map([["", select]]);
  select.replaceChildren();
  for (const { value, label, group = "", title = "" } of choices) {
    if (!groups.has(group)) groups.set(group, select.appendChild(element("optgroup", { label: group })));
    groups.get(group)?.append(element("option", { value, title }, label));
  }
}

/** @param {boolean} open */
function showForm(open) {
  byId("agent-form").hidden = !open;
  byId("create-agent").ariaExpanded = String(open);
  drafts.set("agent-form", open ? "open" : "");
  showRefusal("", false);
}

/** @type {(text: string, exists: boolean) => void} */
function showRefusal(text, exists) {
  showText("agent-problem", text);
  byId("save-agent").hidden = exists;
  byId("overwrite-agent").hidden = !exists;
  if (exists) byId("cancel-agent").focus();
}

function cancelForm() {
  showForm(false);
  byId("create-agent").focus();
}

/** @param {boolean} overwrite */
function createAgent(overwrite) {
  send("createAgent", { name: field("agent-name").value, prompt: field("agent-prompt").value, overwrite });
}

byId("model").onchange = () => send("selectModel", { id: field("model").value });
byId("refresh-models").onclick = () => send("getModels");
byId("brain").onchange = () => send("selectBrain", { folder: field("brain").value });
byId("add-brain").onclick = () => send("pickBrain");
byId("remove-brain").onclick = () => send("removeBrain", { folder: field("brain").value });
byId("agent").onchange = () => send("selectAgent", { name: field("agent").value });
byId("open-agent").onclick = () => send("openAgent", { name: field("agent").value });
byId("skills-folder").onclick = () => send("pickSkillsFolder");
byId("share-agent").onchange = () => send("shareAgent", { shared: field("share-agent").checked });
byId("create-agent").onclick = () => {
  showForm(Boolean(byId("agent-form").hidden));
  byId("agent-name").focus();
};
byId("save-agent").onclick = () => createAgent(false);
byId("overwrite-agent").onclick = () => createAgent(true);
byId("cancel-agent").onclick = cancelForm;
byId("agent-form").onkeydown = (event) => {
  if (event.key === "Escape" && !event.isComposing) cancelForm();
};
for (const id of ["agent-name", "agent-prompt"]) {
  field(id).value = drafts.get(id);
  byId(id).oninput = () => {
    drafts.set(id, field(id).value);
    showRefusal("", false);
  };
}
showForm(Boolean(drafts.get("agent-form")));
byId("agent").onfocus = () => send("getAgents");
