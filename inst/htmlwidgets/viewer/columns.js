// Reads the named columns that R packs. src/core_pack.h describes the numbers.

export class Columns {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    /** @type {Map<string, {count: number, bytes: Uint8Array}>} */
    this.packed = new Map();
    let start = bytes.indexOf(0) + 1;
    const contents = new TextDecoder().decode(bytes.subarray(0, start - 1));
    for (const line of contents.split("\n")) {
      const [name, count, size] = line.split(" ");
      const end = start + Number(size);
      this.packed.set(name, {
        count: Number(count),
        bytes: bytes.subarray(start, end),
      });
      start = end;
    }
  }

  /** @param {string} name */
  has(name) {
    return this.packed.has(name);
  }

  /** @param {string} name */
  column(name) {
    const column = this.packed.get(name);
    if (!column) throw new Error(`It has no column "${name}".`);
    return column;
  }

  /** @param {string} name */
  strings(name) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return decoder.decode(this.column(name).bytes).split("\0").slice(0, -1);
  }

  /**
   * @param {string} name
   * @param {number} first The first value's index: 1 makes R's ids indices.
   */
  integers(name, first = 0) {
    const { count, bytes } = this.column(name);
    const values = new Int32Array(first + count);
    unpackNumbers(bytes, values, first);
    return values;
  }

  /**
   * Ids that all have the width in the column's first byte.
   * @param {string} name
   * @param {number} size Of the result, in which the first id has index 1.
   */
  bits(name, size) {
    const { bytes } = this.column(name);
    const width = bytes[0];
    const ids = new Int32Array(size);
    for (let i = 1, at = 1, used = 0; i < size; i++) {
      let id = bytes[at] >> used;
      for (let have = 8 - used; have <= width; have += 8) {
        id |= (bytes[++at] ?? 0) << have;
      }
      ids[i] = id & ~(-1 << width);
      used = (used + width) & 7;
    }
    return ids;
  }

  /** @param {string} name */
  doubles(name) {
    const { count, bytes } = this.column(name);
    const values = new Float64Array(count);
    unpackNumbers(bytes, values, 0);
    return values;
  }
}

/**
 * Multiplies where C shifts, because numbers may need more than 32 bits.
 * @param {Uint8Array} bytes
 * @param {Int32Array | Float64Array} values
 * @param {number} filled
 */
function unpackNumbers(bytes, values, filled) {
  let at = 0;
  while (at < bytes.length) {
    const flags = bytes[at];
    let size = (flags & 127) >> 2;
    for (let unit = 32; bytes[at++] > 127; unit *= 128) {
      size += (bytes[at] & 127) * unit;
    }
    const value = flags & 2 ? -size : size;
    if (flags & 1) {
      let count = bytes[at] & 127;
      for (let unit = 128; bytes[at++] > 127; unit *= 128) {
        count += (bytes[at] & 127) * unit;
      }
      for (; count > 0; count--) values[filled++] = value;
    } else {
      values[filled++] = value;
    }
  }
}

/** @param {string} base64 */
export async function unpackColumns(base64) {
  const text = atob(base64);
  const compressed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) compressed[i] = text.charCodeAt(i);
  const inflater = new DecompressionStream("gzip");
  const stream = new Response(compressed).body?.pipeThrough(inflater);
  return new Columns(new Uint8Array(await new Response(stream).arrayBuffer()));
}
