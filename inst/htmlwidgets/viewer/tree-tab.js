// The call tree as a table whose rows open and close.
import { span } from "./dom.js";
import { rememberLast } from "./memo.js";
import { Table } from "./table.js";

/** @import { App } from "./app.js" */
/** @import { Calls } from "./call-tree.js" */

// Paths with this share of their root start open.
const OPEN_SHARE = 0.1;
const INDENT = 14;

export class TreeTab {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {(calls: Calls) => Map<number, boolean>} */
    this.choices = rememberLast((_) => new Map());
    this.revealed = -1;
    this.table = new Table("Call tree", {
      choose: (node) => app.select(node),
      open: (node) => app.zoomTo(node),
      keys: (node) => ({
        ArrowRight: () => this.setOpen(node, true),
        ArrowLeft: () => this.closeOrLeave(node),
        "*": () => this.openAll(node),
      }),
    });
    this.element = this.table.element;
    this.element.role = "treegrid";
    /** @type {Set<number>} */
    this.open = new Set();
  }

  /**
   * @param {number} node
   * @param {boolean} isOpen
   */
  setOpen(node, isOpen) {
    this.choices(this.app.scene.calls).set(node, isOpen);
    this.render();
  }

  /** @param {number} node */
  closeOrLeave(node) {
    const parent = this.app.scene.calls.tree.parent[node];
    if (this.open.has(node)) this.setOpen(node, false);
    else if (parent >= 0) this.app.select(parent);
  }

  /** @param {number} top */
  openAll(top) {
    const { scene } = this.app;
    const choices = this.choices(scene.calls);
    const pending = [top];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      choices.set(node, true);
      for (const child of scene.children(node)) pending.push(child);
    }
    this.render();
  }

  listRows() {
    const { scene } = this.app;
    const choices = this.choices(scene.calls);
    const weight = scene.weight();
    const rows = [];
    this.open.clear();
    for (const root of scene.calls.tree.roots) {
      const pending = [root];
      for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
        rows.push(node);
        const isHot = weight[node] >= OPEN_SHARE * weight[root];
        const children =
          (choices.get(node) ?? isHot) ? scene.children(node) : [];
        if (children.length) this.open.add(node);
        for (let i = children.length; i--;) pending.push(children[i]);
      }
    }
    return rows;
  }

  /** @param {number} node */
  nameCell(node) {
    const { scene } = this.app;
    const { depth } = scene.calls.tree;
    const isOpen = this.open.has(node);
    const hasChildren = scene.children(node).length > 0;
    const toggle = span(hasChildren ? "toggle" : "toggle leaf");
    if (hasChildren) toggle.ariaExpanded = String(isOpen);
    toggle.addEventListener("click", (event) => {
      event.stopPropagation();
      this.setOpen(node, !isOpen);
    });
    // Indents are from the shallowest row in sight, so deep rows stay in view.
    const least = Math.min(...this.table.visible.map((row) => depth[row]));
    const level = Math.min(40, depth[node] - Math.max(0, least - 2));
    toggle.style.marginLeft = `${level * INDENT}px`;
    return span("tagged", toggle, this.app.nodeTag(node));
  }

  render() {
    const { scene, state } = this.app;
    const isNew = state.node !== this.revealed;
    if (isNew) {
      for (const above of scene.calls.tree.path(state.node).slice(0, -1)) {
        this.choices(scene.calls).set(above, true);
      }
    }
    this.table.show({
      rows: this.listRows(),
      columns: [
        ...scene.pathColumns(),
        { title: "Call path", cell: (node) => this.nameCell(node) },
      ],
      chosen: state.node,
      depth: scene.calls.tree.depth,
    });
    if (isNew) this.table.reveal((this.revealed = state.node));
  }
}
