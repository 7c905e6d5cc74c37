// Carries messages between the two webviews and `dangbu sidebar`, and does for it what only the editor can do.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const vscode = require("vscode");
const { Backend } = require("./backend.js");

/** @typedef {import("./backend.js").Message} Message */

// The only words that cannot come from dangbu, as it is not running when they are needed.
const WORDS = {
  en: {
    untrusted: "dangbu starts a program, so it waits until you trust this workspace.",
    missing: "dangbu was not found. Install it and run “dangbu install vscode”, or set its path.",
    stopped: "dangbu stopped. If it does so again, run “dangbu doctor” in a terminal.",
    trust: "Manage Workspace Trust",
    setPath: "Set Path",
    restart: "Try Again",
  },
  ko: {
    untrusted: "dangbu는 프로그램을 실행하므로 이 작업 영역을 신뢰한 뒤에 시작합니다.",
    missing: "dangbu를 찾지 못했습니다. 설치한 뒤 “dangbu install vscode”를 실행하거나 경로를 지정하세요.",
    stopped: "dangbu가 멈췄습니다. 계속 이러면 터미널에서 “dangbu doctor”를 실행하세요.",
    trust: "작업 영역 신뢰 관리",
    setPath: "경로 지정",
    restart: "다시 시도",
  },
};
const PROMPT_DOCUMENT = vscode.Uri.parse("dangbu:/prompt.md");

class Sidebar {
  /** @param {vscode.ExtensionContext} context */
  constructor(context) {
    this.context = context;
    /** @type {Map<string, vscode.Webview>} */
    this.webviews = new Map();
    /** @type {InstanceType<typeof Backend> | undefined} */
    this.backend = undefined;
    this.prompt = "";
    /** @type {vscode.EventEmitter<vscode.Uri>} */
    this.promptChanged = new vscode.EventEmitter();
  }

  /**
   * @param {string} name
   * @param {vscode.WebviewView} view
   */
  resolve(name, view) {
    const { webview } = view;
    const media = vscode.Uri.joinPath(this.context.extensionUri, "media");
    this.webviews.set(name, webview);
    view.onDidDispose(() => this.webviews.delete(name));
    // A page that is hidden is destroyed at once, and cannot say so itself.
    view.onDidChangeVisibility(() => view.visible || this.backend?.send({ type: `${name}Hidden`, view: name }));
    webview.onDidReceiveMessage((message) => this.fromWebview({ ...message, view: name }));
    webview.options = { enableScripts: true, localResourceRoots: [media] };
    webview.html = fs
      .readFileSync(vscode.Uri.joinPath(media, `${name}.html`).fsPath, "utf8")
      .replaceAll("{{cspSource}}", () => webview.cspSource)
      .replaceAll("{{media}}", () => webview.asWebviewUri(media).toString())
      .replaceAll("{{language}}", language());
  }

  /** @param {Message} message */
  fromWebview(message) {
    if (message.type === "trust") vscode.commands.executeCommand("workbench.trust.manage");
    else if (message.type === "setPath") vscode.commands.executeCommand("workbench.action.openSettings", "dangbu.path");
    else if (message.type === "restart") this.restart();
    else if (message.type === "copy") vscode.env.clipboard.writeText(message.text);
    else if (!vscode.workspace.isTrusted) this.showUnavailable("untrusted", ["trust"]);
    else this.start().send(message);
  }

  /** @param {Message} message */
  async fromBackend(message) {
    if (message.to !== "editor") {
      this.webviews.get(message.to)?.postMessage(message);
    } else if (message.type === "openFile") {
      const selection = new vscode.Range(message.line - 1, 0, message.line - 1, 0);
      await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(message.path), { selection });
    } else if (message.type === "showPrompt") {
      this.prompt = message.text;
      this.promptChanged.fire(PROMPT_DOCUMENT);
      await vscode.window.showTextDocument(PROMPT_DOCUMENT);
    } else if (message.type === "pickFolder") {
      const defaultUri = vscode.Uri.file(workspaceFolder());
      const options = { title: message.title, defaultUri, canSelectFolders: true, canSelectFiles: false };
      const [folder] = (await vscode.window.showOpenDialog(options)) ?? [];
      if (folder) this.backend?.send({ type: message.reply, view: "chat", folder: folder.fsPath });
    }
  }

  start() {
    this.backend ??= new Backend(
      [...this.program(), "sidebar", workspaceFolder(), "--lang", language()],
      (message) => this.fromBackend(message),
      (missing, detail) => {
        this.backend = undefined;
        this.showUnavailable(missing ? "missing" : "stopped", ["restart", "setPath"], detail);
      },
    );
    return this.backend;
  }

  program() {
    const path = vscode.workspace.getConfiguration("dangbu").get("path", "").trim();
    if (path) return [path.replace(/^~(?=[\\/])/, () => os.homedir())];
    const python = this.context.extension.packageJSON.dangbu?.python;
    return python && fs.existsSync(python) ? [python, "-P", "-m", "dangbu"] : ["dangbu"];
  }

  restart() {
    this.dispose();
    for (const view of this.webviews.keys()) this.fromWebview({ type: "ready", view });
  }

  /**
   * @param {keyof typeof WORDS.en} reason
   * @param {(keyof typeof WORDS.en)[]} remedies
   */
  showUnavailable(reason, remedies, detail = "") {
    const words = WORDS[language()];
    const actions = remedies.map((type) => ({ type, label: words[type] }));
    for (const webview of this.webviews.values()) {
      webview.postMessage({ type: "unavailable", text: words[reason], detail, actions });
    }
  }

  dispose() {
    this.backend?.dispose();
    this.backend = undefined;
  }
}

function workspaceFolder() {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
}

function language() {
  const chosen = String(vscode.workspace.getConfiguration("dangbu").get("language", "auto"));
  const locales = chosen === "auto" ? [vscode.env.language, Intl.DateTimeFormat().resolvedOptions().locale] : [chosen];
  return locales.some((locale) => locale.startsWith("ko")) ? "ko" : "en";
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const sidebar = new Sidebar(context);
  context.subscriptions.push(
    sidebar,
    ...["chat", "memory"].map((name) =>
      vscode.window.registerWebviewViewProvider(`dangbu.${name}`, {
        resolveWebviewView: (view) => sidebar.resolve(name, view),
      }),
    ),
    vscode.workspace.registerTextDocumentContentProvider(PROMPT_DOCUMENT.scheme, {
      onDidChange: sidebar.promptChanged.event,
      provideTextDocumentContent: () => sidebar.prompt,
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => sidebar.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("dangbu") && sidebar.restart()),
  );
}

module.exports = { activate };
