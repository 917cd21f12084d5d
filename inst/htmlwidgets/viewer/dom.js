// Building elements. Strings always become text, never markup.

/** @typedef {Node | string | false | null | undefined} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Content[]} content
 */
export function element(tag, attributes = {}, ...content) {
  const result = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    result.setAttribute(name, value);
  }
  setContent(result, content);
  return result;
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
export function setContent(parent, content) {
  parent.replaceChildren();
  for (const item of content) if (item) parent.append(item);
}

/**
 * @param {string} name The class.
 * @param {Content[]} content
 */
export function div(name, ...content) {
  return element("div", { class: name }, ...content);
}

/**
 * @param {string} name The class.
 * @param {Content[]} content
 */
export function span(name, ...content) {
  return element("span", { class: name }, ...content);
}

/**
 * @param {Content} label
 * @param {() => void} action
 * @param {Record<string, string>} attributes
 */
export function button(label, action, attributes = {}) {
  const result = element("button", { type: "button", ...attributes }, label);
  result.addEventListener("click", action);
  return result;
}

/**
 * A row of buttons of which one is chosen.
 * @template {string} Key
 * @param {string} label
 * @param {[Key, string][]} choices
 * @param {(key: Key) => void} choose
 */
export function choiceBar(label, choices, choose) {
  const buttons = choices.map(([key, text]) => button(text, () => choose(key)));
  const attributes = { class: "choices", role: "group", "aria-label": label };
  return {
    element: element("div", attributes, ...buttons),
    /** @param {Key} chosen */
    show(chosen) {
      choices.forEach(([key], i) => {
        buttons[i].setAttribute("aria-pressed", String(key === chosen));
      });
    },
  };
}

/**
 * Runs the action for a key, unless it is part of a browser's shortcut.
 * @param {HTMLElement} target
 * @param {(event: KeyboardEvent) => Record<string, () => void>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actions(event)[event.key];
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  });
}

/**
 * Follows drags, in pixels from the target's corner. A press that moves less
 * than a few pixels is a click, and is left alone.
 * @typedef {{x: number, y: number}} Point
 * @param {HTMLElement} target
 * @param {(from: Point) => ((to: Point) => void) | undefined} start
 * @param {() => void} [finish]
 */
export function onDrag(target, start, finish) {
  target.addEventListener("pointerdown", (press) => {
    const corner = target.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const at = (event) => ({
      x: event.clientX - corner.left,
      y: event.clientY - corner.top,
    });
    const move = press.button === 0 && start(at(press));
    if (!move) return;
    let hasMoved = false;
    target.setPointerCapture(press.pointerId);
    target.onpointermove = (event) => {
      const { clientX, clientY } = event;
      hasMoved ||=
        Math.hypot(clientX - press.clientX, clientY - press.clientY) > 3;
      if (hasMoved) move(at(event));
    };
    target.onlostpointercapture = () => {
      target.onpointermove = null;
      if (hasMoved) finish?.();
    };
  });
}
