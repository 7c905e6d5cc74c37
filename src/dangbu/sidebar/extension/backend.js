// The `dangbu sidebar` child process: JSON lines in, JSON lines out.
"use strict";

const { spawn } = require("node:child_process");
const os = require("node:os");

/** @typedef {{ type: string, [field: string]: any }} Message */

class Backend {
  /**
   * @param {string[]} command
   * @param {(message: Message) => void} onMessage
   * @param {(missing: boolean, detail: string) => void} onFailure
   */
  constructor([program, ...args], onMessage, onFailure) {
    // Not in the workspace: Windows looks for a program in the working folder first.
    this.child = spawn(program, args, { cwd: os.homedir(), windowsHide: true });
    this.ended = false;
    let pending = "";
    let errors = "";
    /** @type {(missing: boolean, detail: string) => void} */
    const fail = (missing, detail) => {
      if (!this.ended) onFailure(missing, detail);
      this.ended = true;
    };
    this.child.stdout.setEncoding("utf8").on("data", (chunk) => {
      const lines = (pending + chunk).split("\n");
      pending = lines.pop() ?? "";
      // A wrapper script may print lines of its own.
      for (const line of lines) if (line.startsWith('{"to":') && !this.ended) onMessage(JSON.parse(line));
    });
    this.child.stderr.setEncoding("utf8").on("data", (chunk) => (errors = (errors + chunk).slice(-1000)));
    this.child.stdin.on("error", () => {}); // A broken pipe is reported by "close", with its cause.
    this.child.on("error", (error) => fail(true, error.message));
    this.child.on("close", (code, signal) => {
      fail(errors.includes("No module named dangbu"), errors.trim().split("\n").at(-1) || `exit ${code ?? signal}`);
    });
  }

  /** @param {Message} message */
  send(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The process saves the chat and ends when its input does. */
  dispose() {
    this.ended = true;
    this.child.stdin.end();
  }
}

module.exports = { Backend };
