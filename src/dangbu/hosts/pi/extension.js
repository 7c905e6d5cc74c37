// dangbu's extension for pi. It only carries messages: every decision is taken by `dangbu hook pi`.
// `dangbu install pi` copies this file, and adds a last line that calls `connect` with the set-up of that machine.

import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @import { ExtensionAPI, ExtensionContext as Context } from "@earendil-works/pi-coding-agent"
 *
 * @typedef {object} Setup
 * @property {string[]} hook How to start `dangbu hook pi`.
 * @property {Record<string, string>} env
 * @property {{ quick: number, slow: number, rest: number }} seconds Time limits, and the pause after a hang.
 * @property {{ name: string, label: string, description: string, promptSnippet: string, parameters: any }[]} tools
 * @property {Record<string, string>} words
 * @property {Record<string, string>} commands The description of each `/dangbu-NAME`.
 *
 * @typedef {object} Reply
 * @property {string} [error]
 * @property {string} [notice]
 * @property {string} [warning]
 * @property {string} [context] Text for the model.
 * @property {string} [pinned] The section of the system prompt, which pi needs again for every run.
 * @property {string} [block] Why the call must not run, or the run must not end.
 * @property {string} [ask] A question for the user, whose yes overrides `block`.
 * @property {{ summary: string, firstKeptEntryId: string, tokensBefore: number }} [compaction]
 * @property {boolean} [cancel] There is too little to compact.
 * @property {string} [toast] To show once the compaction is stored.
 * @property {string} [followUp] To send once the compaction is stored.
 */

/**
 * Run a program to its end. Never rejects: an unhandled error here would take pi down.
 * @param {string[]} argv
 * @param {{ input?: string, seconds: number, env: Setup["env"], signal?: AbortSignal }} options
 * @returns {Promise<{ output: string, failure?: string, hung?: boolean }>}
 */
function run([program, ...args], { input = "", seconds, env, signal }) {
  return new Promise((resolve) => {
    const options = { env: { ...env, ...process.env }, signal, windowsHide: true };
    const child = spawn(program, args, options);
    const said = { output: "", errors: "" };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      resolve({ output: "", failure: `> ${seconds} s`, hung: true });
    }, seconds * 1000);
    /** @param {string} [failure] */
    const finish = (failure) => {
      clearTimeout(timer);
      resolve({ output: said.output, failure });
    };
    child.on("error", (error) => finish(error.message));
    child.on("close", (code) =>
      finish(code === 0 ? undefined : said.errors.trim().split("\n").at(-1) || `exit ${code}`),
    );
    child.stdout.setEncoding("utf8").on("data", (text) => (said.output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (said.errors += text));
    child.stdin.on("error", () => {}).end(input);
  }).catch((error) => ({ output: "", failure: String(error) }));
}

/** @type {(ctx: Context, text: string, level?: "info" | "warning") => void} */
const tell = (ctx, text, level = "info") => (ctx.hasUI ? ctx.ui.notify(text, level) : console.error(text));

/** The line to Python, and what lasts from one event to the next. */
class Dangbu {
  pinned = "";
  /** It reaches pi from this extension, but the user typed it. */
  followUp = "";
  toldOfFailure = false;
  restingUntil = 0;

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
  }

  /**
   * An event on the agent's path. A failure is told once, and after a hang pi is spared the wait for a while.
   * @param {Context} ctx
   * @param {string} event
   * @param {object} [fields]
   * @returns {Promise<Reply>}
   */
  async report(ctx, event, fields) {
    if (Date.now() < this.restingUntil) return {};
    const reply = await this.send(ctx, { event, ...fields }, this.setup.seconds.quick);
    if (reply.error && !this.toldOfFailure) tell(ctx, `${this.setup.words.failed} (${reply.error})`, "warning");
    this.toldOfFailure ||= Boolean(reply.error);
    this.pinned = reply.pinned ?? this.pinned;
    return reply;
  }

  /** @type {(ctx: Context, source: string) => Promise<void>} */
  pin = async (ctx, source) => void (await this.report(ctx, "start", { source }));

  /**
   * Work on the whole session. The caller deals with a failure.
   * @param {Context} ctx
   * @param {string} event
   * @param {object} fields
   * @param {AbortSignal} [signal]
   */
  request(ctx, event, fields, signal) {
    const session = ctx.sessionManager;
    const entries = session.getSessionFile() ? undefined : [session.getHeader(), ...session.getEntries()];
    return this.send(ctx, { event, entries, ...fields }, this.setup.seconds.slow, signal);
  }

  /**
   * @param {Context} ctx
   * @param {object} fields
   * @param {number} seconds
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  async send(ctx, fields, seconds, signal) {
    try {
      const { cwd, hasUI, model, sessionManager: session } = ctx;
      const where = { session: session.getSessionId(), file: session.getSessionFile(), leaf: session.getLeafId() };
      const about = { cwd, unattended: !hasUI, provider: model?.provider, window: model?.contextWindow };
      const input = JSON.stringify({ ...where, ...about, opening: "/dangbu-", ...fields });
      const { output, failure, hung } = await run(this.setup.hook, { input, seconds, env: this.setup.env, signal });
      if (hung) this.restingUntil = Date.now() + this.setup.seconds.rest * 1000;
      /** @type {Reply} */
      const reply = failure ? { error: failure } : JSON.parse(output || "{}");
      if (reply.notice) tell(ctx, reply.notice);
      if (reply.warning) tell(ctx, reply.warning, "warning");
      return reply;
    } catch (error) {
      return { error: String(error) }; // A handler that throws would block the tool.
    }
  }
}

/** @type {(content: string, display?: boolean) => { customType: string, content: string, display: boolean }} */
const ourMessage = (content, display = false) => ({ customType: "dangbu", content, display });

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectMemory(pi, dangbu) {
  let reminder = "";

  pi.on("session_start", (_, ctx) => dangbu.pin(ctx, "startup"));
  pi.on("session_tree", (_, ctx) => dangbu.pin(ctx, "fork"));
  pi.on("session_compact", (_, ctx) => dangbu.pin(ctx, "compact"));
  pi.on("session_shutdown", async (_, ctx) => void (await dangbu.report(ctx, "end")));

  pi.on("input", async ({ text, source: sender, streamingBehavior }, ctx) => {
    const source = sender === "extension" && text === dangbu.followUp ? "interactive" : sender;
    // In pi's file, an extension's prompt, an expanded template and a script's prompt all look typed.
    if (source === "extension" || text.startsWith("/") || !ctx.hasUI) {
      pi.appendEntry("dangbu-input", { text, source, unattended: !ctx.hasUI });
    }
    const { context = "" } = await dangbu.report(ctx, "prompt", { prompt: source === "extension" ? "" : text });
    // A message typed while the agent works starts no run of its own, and its reminder must start no turn.
    if (!streamingBehavior) reminder = context;
    else if (context) pi.sendMessage(ourMessage(context), { triggerTurn: false });
  });

  pi.on("before_agent_start", ({ systemPromptOptions }) => {
    if (dangbu.pinned) systemPromptOptions.sections.dangbu = dangbu.pinned;
    const message = reminder ? ourMessage(reminder) : undefined;
    reminder = "";
    return { message };
  });
}

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectGuards(pi, dangbu) {
  let answer = "";
  let sentBack = false;

  pi.on("tool_call", async ({ toolName: tool, toolCallId: id, input }, ctx) => {
    const { block, ask } = await dangbu.report(ctx, "before_tool", { tool, id, input, canAsk: ctx.hasUI });
    const isAllowed = !block || (ask && (await ctx.ui.confirm("dangbu", ask, { signal: ctx.signal })));
    return isAllowed ? undefined : { block: true, reason: block };
  });

  pi.on("tool_result", async ({ toolName: tool, toolCallId: id, input, isError }, ctx) => {
    await dangbu.report(ctx, "after_tool", { tool, id, input, ok: !isError });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    answer = message.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  });

  pi.on("agent_before_settle", async ({ entries }, ctx) => {
    const { block } = await dangbu.report(ctx, "stop", { answer, sentBack });
    if (!block || sentBack) return undefined;
    sentBack = true;
    return { entries: [...entries, { type: "custom_message", ...ourMessage(block, true) }], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    sentBack = false;
    if (aborted) await dangbu.report(ctx, "end"); // The turn is over, and no stop was reported.
  });
}

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectCompaction(pi, dangbu) {
  let byOurCommand = false;
  /** @type {Reply} */
  let pending = {};

  pi.on("session_before_compact", async ({ preparation, customInstructions, reason, signal }, ctx) => {
    const { tokensBefore } = preparation;
    const fields = { reason, tokensBefore, instructions: customInstructions, byOurCommand };
    pending = await dangbu.request(ctx, "compact", fields, signal);
    if (pending.error && !signal.aborted) tell(ctx, `${dangbu.setup.words.fellBack} (${pending.error})`, "warning");
    if (pending.cancel) return { cancel: true };
    return pending.compaction?.summary ? { compaction: pending.compaction } : undefined;
  });

  /** @type {(ctx: Context, reply: Reply, manual: boolean) => Promise<void>} */
  async function announce(ctx, { toast, followUp }, manual) {
    // pi refuses prompts, and has yet to redraw its screen, until the compaction has ended.
    do await sleep(10);
    while (manual && !ctx.isIdle());
    if (toast) tell(ctx, toast);
    dangbu.followUp = followUp ?? "";
    if (followUp) pi.sendUserMessage(followUp, { deliverAs: "followUp" });
  }

  pi.on("session_compact", ({ reason }, ctx) => {
    announce(ctx, pending, reason === "manual").catch(() => {}); // The session may be gone by then.
    pending = {};
  });

  pi.registerCommand("dangbu", {
    description: dangbu.setup.words.compact,
    handler: async (customInstructions, ctx) => {
      byOurCommand = true;
      const outcome = await new Promise((end) => ctx.compact({ customInstructions, onComplete: end, onError: end }));
      byOurCommand = false;
      if (outcome instanceof Error && ctx.mode !== "tui") tell(ctx, outcome.message, "warning");
    },
  });
}

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectRestore(pi, dangbu) {
  let unstored = "";

  pi.on("session_compact", async ({ fromExtension }, ctx) => {
    if (fromExtension || Date.now() < dangbu.restingUntil) return;
    unstored = (await dangbu.request(ctx, "restore", {})).context ?? "";
    if (unstored) pi.sendMessage(ourMessage(unstored), { triggerTurn: false });
  });

  // Within a run, pi stores that message only after the model's next answer, which needs it most.
  pi.on("context", ({ messages }) => {
    if (!unstored || messages.some((one) => one.role === "custom" && one.content === unstored)) return undefined;
    return { messages: [...messages, { role: "custom", ...ourMessage(unstored), timestamp: Date.now() }] };
  });

  const forget = () => void (unstored = "");
  pi.on("turn_end", forget);
  pi.on("session_tree", forget);
  pi.on("session_before_compact", forget);
}

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectTools(pi, dangbu) {
  for (const tool of dangbu.setup.tools) {
    pi.registerTool({
      ...tool,
      async execute(_id, input, signal, _onUpdate, ctx) {
        const { context = "", error } = await dangbu.request(ctx, tool.name, { input }, signal);
        if (error) throw new Error(error);
        return { content: [{ type: "text", text: context }], details: undefined };
      },
    });
  }
}

/** @type {(pi: ExtensionAPI, dangbu: Dangbu) => void} */
function connectCommands(pi, dangbu) {
  const { words, commands, seconds } = dangbu.setup;
  pi.registerCommand("dangbu-recall", {
    description: words.recall,
    handler: async (text, ctx) => {
      const { context, error } = await dangbu.request(ctx, "dangbu_recall", { text });
      if (context)
        pi.sendMessage({ customType: "dangbu-recall", content: context, display: true }, { triggerTurn: true });
      if (error) tell(ctx, error, "warning");
    },
  });

  for (const [name, description] of Object.entries(commands)) {
    pi.registerCommand(`dangbu-${name}`, {
      description,
      handler: async (text, ctx) => {
        const { error, pinned } = await dangbu.send(ctx, { event: "command", name, text }, seconds.slow);
        if (error) tell(ctx, error, "warning");
        dangbu.pinned = pinned ?? dangbu.pinned;
      },
    });
  }
}

/** @type {(pi: ExtensionAPI, setup: Setup) => void} */
export function connect(pi, setup) {
  const dangbu = new Dangbu(setup);
  for (const part of [connectMemory, connectGuards, connectCompaction, connectRestore, connectTools, connectCommands]) {
    part(pi, dangbu);
  }
}
