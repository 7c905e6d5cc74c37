// dangbu's plugin for Claude Code. It only carries messages: every decision is taken by `dangbu hook claude-code`.
// `dangbu install --compaction` copies this file, with the set-up of that machine in the place of SETUP.

/**
 * Claude Code publishes no package of its types, so these are the parts that are used here.
 *
 * @typedef {object} Message
 * @property {"user" | "assistant"} role
 * @property {string} text
 * @property {{ tool_use_id: string }[]} toolUses
 * @property {{ tool_use_id: string }[]} [toolResults]
 * @property {string} [handle] A message that is handed back with it is kept whole.
 *
 * @typedef {{ trigger: string, agentId?: string, instructions?: string, messages: Message[] }} Compaction
 * @typedef {{ messages: Message[] } | { skip: string }} Outcome
 * @typedef {{ tokens?: number, window: number, breakdown?: { rawMaxTokens: number, autoCompactThreshold?: number } }} Usage
 * @typedef {{ exitCode: number, stdout: string }} Finished
 *
 * @typedef {object} Engine
 * @property {{ id(): Promise<string>, root(): Promise<string>, version(): Promise<{ version: string }>,
 *   usage(args: object): Promise<{ context: Usage }> }} session
 * @property {{ run(argv: string[], init: { stdin: string, timeoutMs: number }): Promise<Finished> }} process
 * @property {{ log(text: string): void }} ui
 * @property {{ submit(args: { text: string, asUser: true }): Promise<unknown> }} prompt
 *
 * @typedef {($: Engine, e: Compaction, next: (e: Compaction) => Promise<Outcome>) => Promise<Outcome>} Hook
 *
 * @typedef {object} Setup
 * @property {string[]} hook How to start `dangbu hook claude-code`.
 * @property {number} seconds
 * @property {string} fellBack What must be said without Python.
 *
 * @typedef {object} Reply With neither a `summary` nor a `skip`, Claude Code compacts by itself.
 * @property {string} [summary]
 * @property {number} [keepFrom] The first message that stays after the summary.
 * @property {string} [skip] Why nothing is compacted.
 * @property {string} [notice] For the user.
 * @property {string} [followUp] To send once the compaction is done.
 */

/** @type {Setup} */
const setup = JSON.parse("SETUP");

/** @type {(calls?: { tool_use_id: string }[]) => string[]} */
const ids = (calls = []) => calls.map((call) => call.tool_use_id);

/** @type {($: Engine, e: Compaction) => Promise<Reply>} */
async function ask($, { trigger, agentId, instructions, messages }) {
  const { tokens, window, breakdown } = (await $.session.usage({ breakdown: "summary" })).context;
  const stdin = JSON.stringify({
    hook_event_name: "session.compact",
    session_id: await $.session.id(),
    cwd: await $.session.root(),
    version: (await $.session.version()).version,
    agent_id: agentId,
    trigger,
    instructions,
    tokens,
    window: breakdown?.autoCompactThreshold ?? breakdown?.rawMaxTokens ?? window,
    messages: messages.map(({ role, handle, toolUses, toolResults }) => ({
      role,
      handle,
      calls: ids(toolUses),
      results: ids(toolResults),
    })),
  });
  const { exitCode, stdout } = await $.process.run(setup.hook, { stdin, timeoutMs: setup.seconds * 1000 });
  if (exitCode !== 0 || !stdout) throw new Error("no answer");
  return JSON.parse(stdout);
}

/** @type {(on: (event: "session.compact", hook: Hook) => void) => void} */
export function register(on) {
  on("session.compact", async ($, e, next) => {
    /** @type {Reply} */
    const reply = await ask($, e).catch((error) => ({ notice: `${setup.fellBack} (${error.message})` }));
    if (reply.notice) $.ui.log(reply.notice);
    if (reply.skip) return { skip: reply.skip };
    if (!reply.summary) return next(e);
    // It waits for the end of this compaction, so this must not wait for it.
    if (reply.followUp) $.prompt.submit({ text: reply.followUp, asUser: true }).catch(() => {});
    return { messages: [{ role: "user", text: reply.summary, toolUses: [] }, ...e.messages.slice(reply.keepFrom)] };
  });
}
