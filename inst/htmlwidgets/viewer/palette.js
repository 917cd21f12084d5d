// The colours and textures of boxes. base.css has those of everything else.
import { rememberEach } from "./memo.js";

/** @typedef {keyof typeof TONES} Kind */
/** @typedef {"stripes" | "dots"} Texture */

// Hue, then saturation and lightness in the light theme and in the dark.
const TONES = {
  r: [212, 58, 82, 36, 36],
  source: [38, 92, 74, 58, 33],
  native: [152, 42, 76, 34, 29],
  gc: [345, 52, 84, 30, 36],
  other: [220, 12, 86, 10, 29],
  match: [282, 75, 78, 52, 48],
  slower: [10, 88, 78, 55, 38],
  faster: [196, 68, 73, 58, 30],
};

export const FONT = "12px system-ui, -apple-system, 'Segoe UI', sans-serif";

/**
 * @param {Kind} kind
 * @param {boolean} isDark
 * @param {string} name Shifts the shade, so that neighbours differ.
 */
export function boxColour(kind, isDark, name = "") {
  const [hue, ...rest] = TONES[kind];
  const [saturation, lightness] = isDark ? rest.slice(2) : rest;
  let hash = 0;
  for (let i = 0; i < name.length && i < 40; i++) {
    hash = (hash * 31 + name.charCodeAt(i)) % 1009;
  }
  const isVaried = name && ["r", "source", "native"].includes(kind);
  const turn = isVaried ? (hash % 13) - 6 : 0;
  const lift = isVaried ? (hash % 7) - 3 : 0;
  return `hsl(${hue + turn} ${saturation}% ${lightness + lift}%)`;
}

/** @param {boolean} isDark */
export function inkColours(isDark) {
  return isDark
    ? { text: "#eef1f5", muted: "#9aa4b2", faint: "#363c46", paper: "#181b20" }
    : { text: "#1a202a", muted: "#5c6675", faint: "#dde1e7", paper: "#ffffff" };
}

/**
 * @param {Texture} texture
 * @param {boolean} isDark
 */
function drawTile(texture, isDark) {
  const size = 6;
  const tile = new OffscreenCanvas(size, size);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    tile.getContext("2d")
  );
  context.fillStyle = context.strokeStyle = isDark ? "#ffffff48" : "#1a202a40";
  if (texture === "dots") {
    context.fillRect(1, 1, 1.5, 1.5);
    context.fillRect(4, 4, 1.5, 1.5);
  } else {
    for (const x of [-size, 0, size]) {
      context.moveTo(x - 1, size + 1);
      context.lineTo(x + size + 1, -1);
    }
    context.stroke();
  }
  return /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
}

/** @type {(isDark: boolean) => Record<Texture, CanvasPattern>} */
export const texturesFor = rememberEach((isDark) => ({
  stripes: drawTile("stripes", isDark),
  dots: drawTile("dots", isDark),
}));
