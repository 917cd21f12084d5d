import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["*.Rcheck/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  {
    files: ["inst/htmlwidgets/prof_view.js"],
    languageOptions: {
      sourceType: "script",
      globals: { HTMLWidgets: "readonly", proftreeViewer: "readonly" },
    },
  },
  { files: ["tools/**"], languageOptions: { globals: globals.node } },
];
