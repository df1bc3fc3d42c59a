import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Text from packs and users must stay text: use textContent.",
}));

export default [
  { ignores: ["**/target/", "**/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] } },
  { files: ["engine/*/web/*.js"], languageOptions: { globals: { ...globals.browser, L: "readonly" } } },
  // A test also has functions that run in its page.
  { files: ["engine/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
