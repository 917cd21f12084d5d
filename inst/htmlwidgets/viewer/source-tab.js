// The source, with each line's figures. It follows the selection in the graph,
// and a line that is pointed at or selected lights up its boxes.
import { button, div, element, setContent, span } from "./dom.js";
import { hottestPlace, linesUnder, placesOfPath } from "./links.js";
import { rememberLast } from "./memo.js";
import { numberColumn } from "./table-columns.js";
import { Table } from "./table.js";
import { positives, sumByKey } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { ProfileScene } from "./profile-scene.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Column } from "./types.js" */

const SYNTAX =
  /(#.*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`[^`]*`|(?<![\w.])(function|if|else|for|in|while|repeat|return|next|break)(?![\w.])/g;
const LONGEST_COLOURED = 1000;

/** @param {string} text */
function colourCode(text) {
  const code = element("code");
  let done = 0;
  for (const match of text.slice(0, LONGEST_COLOURED).matchAll(SYNTAX)) {
    const [token, comment, string, keyword] = match;
    const kind = comment ? "comment" : string ? "string" : keyword && "keyword";
    code.append(
      text.slice(done, match.index),
      kind ? span(kind, token) : token,
    );
    done = match.index + token.length;
  }
  code.append(text.slice(done));
  return code;
}

/**
 * A row is a place, or minus the number of a line that has no samples.
 * @param {Profile} profile
 * @param {number} file
 */
function sourceRows({ files, placeLine }, file) {
  const { text, places } = files[file];
  const rows = text.map((_, i) => -(i + 1));
  for (const place of [...places].sort((a, b) => placeLine[a] - placeLine[b])) {
    if (placeLine[place] <= text.length) rows[placeLine[place] - 1] = place;
    else rows.push(place);
  }
  return rows;
}

/**
 * @param {ProfileScene} scene
 * @param {number} node
 * @param {number} fun
 */
function selectedLines(scene, node, fun) {
  const funs = scene.calls.fun;
  return linesUnder(scene, (at) => (node < 0 ? funs[at] === fun : at === node));
}

export class SourceTab {
  /**
   * @param {App} app
   * @param {Profile} profile
   */
  constructor(app, profile) {
    this.app = app;
    this.profile = profile;
    this.file = 0;
    this.row = 0;
    this.followed = "";
    this.selectedLines = rememberLast(selectedLines);
    this.table = new Table("Source", {
      choose: (row) => this.choose(row),
      point: (row = 0) => app.pointAt(Math.max(0, row)),
    });
    this.element = this.table.element;
    this.menu = element("select", { "aria-label": "File" });
    this.menu.addEventListener("change", () => this.openFile(+this.menu.value));
    const next = button("Next hottest line", () => this.nextLine());
    this.tools = div(
      "tools",
      profile.hasLines && this.menu,
      profile.hasLines && next,
    );
    this.fillMenu = rememberLast((/** @type {ProfileScene} */ scene) => {
      const { self } = scene.byLine(scene.measure);
      const sums = sumByKey(self, profile.placeFile, profile.files.length);
      const ids = [...profile.files.keys()].slice(1);
      const options = ids
        .sort((a, b) => sums[b] - sums[a])
        .map((id) => {
          const { name, path } = profile.files[id];
          const text = `${name} (${scene.format(sums[id])})`;
          return element("option", { value: String(id), title: path }, text);
        });
      setContent(this.menu, options);
    });
  }

  selfByPlace() {
    const scene = this.app.profileScene();
    return scene ? scene.byLine(scene.measure).self : new Float64Array();
  }

  /** @param {number} row */
  choose(row) {
    this.row = row;
    this.app.update({ place: Math.max(0, row) });
    // A line without samples is no place, and is stayed on all the same.
    if (row < 0) this.followed = this.selection();
  }

  selection() {
    const { node, fun, place } = this.app.state;
    return [node, fun, place].join();
  }

  /** @param {number} file */
  openFile(file) {
    const { placeFile, files } = this.profile;
    const self = this.selfByPlace().map(
      (sum, at) => sum * +(placeFile[at] === file),
    );
    this.file = file;
    this.row = hottestPlace(self) || files[file].places[0];
    this.render();
    this.table.reveal(this.row);
  }

  nextLine() {
    const self = this.selfByPlace();
    const places = positives(self).filter(Boolean);
    places.sort((a, b) => self[b] - self[a]);
    this.choose(places[(places.indexOf(this.row) + 1) % places.length] ?? 0);
  }

  /**
   * The line to show for the selection, or 0 to stay.
   * @param {ProfileScene} scene
   */
  placeToShow(scene) {
    const { node, fun, place } = this.app.state;
    if (place) return place;
    if (node >= 0) {
      const { site, body } = placesOfPath(scene, node);
      if (site || body) return site || body;
    }
    const hottest =
      fun < 0 ? 0 : hottestPlace(this.selectedLines(scene, node, fun).self);
    return hottest || this.file
      ? hottest
      : hottestPlace(this.selfByPlace()) || 1;
  }

  /**
   * @param {ProfileScene} scene
   * @returns {Column[]}
   */
  columns(scene) {
    const { node, fun } = this.app.state;
    const { placeLine, files } = this.profile;
    /** @param {number} row */
    const line = (row) => (row > 0 ? placeLine[row] : -row);
    const selected =
      fun >= 0
        ? this.selectedLines(scene, node, fun).total
        : new Float64Array();
    const { text } = files[this.file];
    return [
      ...scene.branchColumns(scene.byLine),
      {
        ...numberColumn("Selected", selected, scene.format),
        isOptional: true,
        hint: "The line's total within the selected path or function",
      },
      {
        title: "Line",
        width: 52,
        value: line,
        cell: (row) => span("muted", String(line(row))),
      },
      {
        title: text.length ? "Code" : "Code (its text was not found)",
        cell: (row) => colourCode(text[line(row) - 1] ?? ""),
      },
    ];
  }

  render() {
    const scene = this.app.profileScene();
    if (!scene || !this.profile.hasLines) {
      const empty =
        "This profile has no source lines. prof_lines() says how to get them.";
      this.table.show({ rows: [], columns: [], empty });
      return;
    }
    const isNew = this.selection() !== this.followed;
    const target = isNew ? this.placeToShow(scene) : 0;
    this.followed = this.selection();
    if (target) {
      this.row = target;
      this.file = this.profile.placeFile[target];
    }
    this.fillMenu(scene);
    this.menu.value = String(this.file);
    this.table.show({
      rows: sourceRows(this.profile, this.file),
      columns: this.columns(scene),
      chosen: this.row,
    });
    if (target) this.table.reveal(target);
  }
}
