import js from "@eslint/js";
import globals from "globals";

const vscode = "src/dangbu/sidebar/extension";

export default [
  { ignores: [".venv", ".cache"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", complexity: ["error", 12] } },
  { files: ["src/dangbu/hosts/pi/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: [`${vscode}/*.js`], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: [`${vscode}/media/*.js`], languageOptions: { globals: { ...globals.browser, acquireVsCodeApi: false } } },
];
